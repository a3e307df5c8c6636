#version 450
// Copies between two views of the same sizes, with any strides.
#include "job.glsl"

void process(uint Element) {
  float Value;
  if (read(/*FromTarget=*/false, Element, Value))
    write(Element, Value);
}
