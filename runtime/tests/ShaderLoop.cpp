// For scripts/benchmark-shaders: sums 4 million floats by workgroups, and
// prints the seconds that this takes once the driver has compiled the shader.
#include <backend-tidy/Shim.h>

#include <chrono>
#include <cstdio>

using namespace backend_tidy::shim;

int main(int Count, char ** /*Arguments*/) {
  constexpr uint32_t Groups = 65'535;
  const Buffer Data(Device::shared(), size_t{Groups} * 64 * sizeof(float));
  const Dispatch Sum{.Code =
                         {
#include "sum.inc"
                         },
                     .Groups = {Groups, 1, 1},
                     .Buffers = {{0, 0, &Data}},
                     .IsInstrumented = Count > 1};
  run(Device::shared(), Sum);
  const auto Start = std::chrono::steady_clock::now();
  run(Device::shared(), Sum);
  std::printf("%f\n", std::chrono::duration<double>(
                          std::chrono::steady_clock::now() - Start)
                          .count());
  return takeViolations().empty() ? 0 : 1;
}
