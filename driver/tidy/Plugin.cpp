// What clang-tidy loads.
#include "driver/tidy/Module.h"

static const backend_tidy::Registration<backend_tidy::Host::ClangTidy> Rules;
