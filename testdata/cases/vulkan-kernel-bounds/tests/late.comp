#version 450
#include "buffers.glsl"

void main() {
  const uint id = gl_GlobalInvocationID.x;
  const float value = fetch_early(id);
  if (id >= count) return;
  target[id] = value;
}
