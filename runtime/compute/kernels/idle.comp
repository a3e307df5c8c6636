// Does nothing. A witness passes it where code wants a shader or a pipeline.
#version 450

void main() {}
