// A comment silences a finding from any macro on the way, as in clang-tidy.
#include "allocate.h"

#define QUIET(n) ALLOCATE(n)  // NOLINT(vulkan-zero-size-allocation)
#define OUTER(n) QUIET(n)
// NOLINTNEXTLINE
#define BELOW(n) ALLOCATE(n)
// NOLINTBEGIN(vulkan-*)
#define IN_BLOCK(n) ALLOCATE(n)
// NOLINTEND(vulkan-*)
#define OTHER_RULE(n) ALLOCATE(n)  // NOLINT(torch-storage-access)

void quiet(const Floats& v) { QUIET(v.size()); }
void outer(const Floats& v) { OUTER(v.size()); }
void below(const Floats& v) { BELOW(v.size()); }
void in_block(const Floats& v) { IN_BLOCK(v.size()); }
void other_rule(const Floats& v) { OTHER_RULE(v.size()); }  // expect: vulkan-zero-size-allocation

static void grow(size_t n) { ALLOCATE(n); }
#define GROW(n) grow(n)  // NOLINT

void origin(const Floats& v) { GROW(v.size()); }
