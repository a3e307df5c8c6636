#version 450
// Scales and shifts each element of the target, in place.
#include "job.glsl"

void process(uint Element) {
  float Value;
  if (read(/*FromTarget=*/true, Element, Value))
    write(Element, Value * Scale + Addend);
}
