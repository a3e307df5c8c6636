#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Input { vec4 data[]; } source;
layout(binding = 1) buffer Output { vec4 data[]; } target;
layout(binding = 2) uniform Shape { int numel; } shape;

void main() {
  const int id = int(gl_WorkGroupID.x * gl_WorkGroupSize.x + gl_LocalInvocationID.x);
  if (shape.numel >= id) {
    const vec4 first = source.data[0];
    target.data[id].x = first.x;  // expect: vulkan-kernel-bounds
  }
}
