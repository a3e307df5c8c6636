// No witness needs this file, so none may link it.
#include <cstdlib>

static const bool never = (std::abort(), true);
