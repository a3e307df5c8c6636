#version 450
#include "buffers.glsl"

void main() {
  const uint id = gl_GlobalInvocationID.x;
  const float value = source[id];
  target[id] = id < count ? value : 0;
}
