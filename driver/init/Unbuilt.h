// Sets up a project that has no compilation database, and tries the result.
#pragma once

#include "driver/cache/Store.h"
#include "driver/init/Layout.h"

namespace backend_tidy::init {

/// Writes the settings unless \p Given has the user's own, and analyses the
/// project with them, which fills \p Cache for the first check.
llvm::Error setUpUnbuilt(const Configuration &Given, Layout &Project,
                         unsigned Jobs, cache::Store *Cache);

} // namespace backend_tidy::init
