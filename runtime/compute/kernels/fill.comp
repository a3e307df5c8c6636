#version 450
// Sets each element of the target.
#include "job.glsl"

void process(uint Element) { write(Element, Addend); }
