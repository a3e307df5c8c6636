layout(local_size_x = 32) in;
layout(binding = 0) buffer Input { float source[]; };
layout(binding = 1) buffer Output { float target[]; };
layout(push_constant) uniform Job { uint count, last, padded; };

float fetch_early(uint id) {
  return source[id];  // expect: vulkan-kernel-bounds
}
