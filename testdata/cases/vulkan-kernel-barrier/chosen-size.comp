#version 450
layout(local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in;
layout(constant_id = 3) const int axis = 0;
layout(push_constant) uniform Job { uint rows, columns; };
shared float room[8];

void main() {
  // Only one axis tells the invocations apart, so the others are taken to be 1.
  const uint worker = gl_LocalInvocationID[axis];
  if (gl_GlobalInvocationID.y >= rows) return;
  room[worker] = 0;
  barrier();
  if (worker >= columns) return;
  barrier();  // expect: vulkan-kernel-barrier
}
