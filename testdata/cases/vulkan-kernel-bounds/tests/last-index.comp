#version 450
#include "buffers.glsl"

void main() {
  const uint id = gl_GlobalInvocationID.x;
  if (id > last) return;
  target[id] = 1;
}
