// A source file with its catalogue.
#pragma once

#include "driver/catalogue/Catalogue.h"
#include "driver/project/Database.h"

namespace backend_tidy::verify {

struct ParsedUnit {
  SourceFile File;
  std::shared_ptr<const Catalogue> Holds;
  bool HasErrors = false;
};

} // namespace backend_tidy::verify
