#version 450
#include "buffers.glsl"

void main() {
  const uint id = gl_GlobalInvocationID.x;
  if (id > count || id >= padded) return;
  target[id] = 1;
}
