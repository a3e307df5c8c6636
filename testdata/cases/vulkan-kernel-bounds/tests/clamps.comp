#version 450
#include "buffers.glsl"

void main() {
  const uint id = gl_GlobalInvocationID.x;
  const float value = source[min(id, count - 1)];
  if (id < count) target[id] = value;
}
