// For scripts/benchmark-verify: allocates and frees buffers under whichever
// layers the environment names, and prints the nanoseconds that each took.
#include <backend-tidy/Shim.h>

#include <chrono>
#include <cstdio>

using namespace backend_tidy::shim;

/// As deep in the stack as a kernel is under PyTorch's dispatcher.
static void allocate(Device &Gpu, size_t Bytes, int Depth) {
  if (Depth == 0)
    const Buffer Made(Gpu, Bytes);
  else
    allocate(Gpu, Bytes, Depth - 1);
}

// NOLINTNEXTLINE(bugprone-exception-escape)
int main() {
  constexpr int Rounds = 100'000;
  Device Gpu;
  const auto Start = std::chrono::steady_clock::now();
  for (int Round = 0; Round < Rounds; ++Round)
    allocate(Gpu, 256 + Round % 1024, /*Depth=*/24 + Round % 3);
  const std::chrono::duration<double, std::nano> Spent =
      std::chrono::steady_clock::now() - Start;
  std::printf("%.0f\n", Spent.count() / Rounds);
}
