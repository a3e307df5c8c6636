#version 450
layout(local_size_x = 16, local_size_y = 2) in;
layout(binding = 0) buffer Data { float values[]; };
layout(binding = 1) uniform Shape { uvec2 extent; uint rounds; } shape;

void in_a_callee() {
  barrier();  // expect: vulkan-kernel-barrier
}

bool is_inside() {
  if (any(greaterThanEqual(gl_GlobalInvocationID.xy, shape.extent))) return false;
  return true;
}

void main() {
  // All of a workgroup agree on these.
  if (gl_WorkGroupID.x > shape.extent.x || gl_GlobalInvocationID.z > 0) return;
  for (uint round = 0; round < shape.rounds; ++round) {
    if (values[round] < 0) continue;
    barrier();
  }
  // Those that part here meet again.
  if (is_inside()) values[gl_LocalInvocationIndex] = 1;
  barrier();

  switch (gl_LocalInvocationID.y) {
  case 0:
    in_a_callee();
    break;
  default:
    break;
  }
  for (uint step = 1;; step *= 2) {
    if (step > gl_LocalInvocationID.x) break;
    barrier();  // expect: vulkan-kernel-barrier
  }
  if (!is_inside()) return;
  barrier();  // expect: vulkan-kernel-barrier
}
