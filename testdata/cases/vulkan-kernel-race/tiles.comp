#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float values[]; };
layout(push_constant) uniform Job { uint tiles, stride, flags; };
shared float tile[64], sums[64], masks[64], gathered[64];
shared vec2 pairs[64];
shared uint total, winner, ready;

const uint has_mask = 256;

void main() {
  const uint lane = gl_LocalInvocationID.x;
  float sum = 0;
  for (uint at = 0; at < tiles; ++at) {
    tile[lane] = values[at * 64 + lane];
    barrier();
    sum += tile[63 - lane];  // expect: vulkan-kernel-race
  }
  barrier();

  sums[lane] = sum;
  memoryBarrierShared();
  if (lane == 0) values[0] = sums[1];  // expect: vulkan-kernel-race
  barrier();

  winner = lane;  // expect: vulkan-kernel-race
  barrier();

  for (uint at = 0; at < tiles; ++at) {
    if ((flags & has_mask) != 0) {
      masks[lane] = values[lane];
      barrier();
      if (masks[0] < -1e30) continue;
    }
    barrier();
  }
  masks[lane] = 0;  // expect: vulkan-kernel-race
  barrier();

  // The same value, atomic operations, and different components.
  ready = 1;
  atomicAdd(total, lane);
  pairs[lane].x = pairs[63 - lane].y;
  barrier();

  // A barrier for a subgroup orders that subgroup's own.
  sums[lane] = sum;
  subgroupBarrier();
  if (subgroupElect()) values[gl_SubgroupID] = sums[lane + 1];
  barrier();

  // The host's stride may keep these apart, and the data may pick only one.
  gathered[lane * stride % 64] = gathered[lane];
  if (values[lane] == sum) winner = lane;
}
