#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float values[]; };
shared float sums[64];

void main() {
  const uint lane = gl_LocalInvocationID.x;
  sums[lane] = values[gl_GlobalInvocationID.x];
  for (uint step = 32; step > 0; step /= 2) {
    barrier();
    if (lane < step) sums[lane] += sums[lane + step];
  }
  if (lane == 0) values[gl_GlobalInvocationID.x] = sums[0];
}
