// Lets a file of PyTorch's own tree run beside a libtorch that already holds
// it. Each registers the same fallback, and the second would end the program.

// The linker wraps torch::Library::_fallback(CppFunction &&).
[[gnu::weak]] void *realFallback(void *Library, void *Function) __asm__(
    "__real__ZNR5torch7Library9_fallbackEONS_11CppFunctionE");
// NOLINTNEXTLINE(misc-use-internal-linkage)
void *wrappedFallback(void *Library, void *Function) __asm__(
    "__wrap__ZNR5torch7Library9_fallbackEONS_11CppFunctionE");

void *wrappedFallback(void *Library, void *Function) {
  try {
    return realFallback(Library, Function);
  } catch (...) {
    return Library;
  }
}
