// What every kernel is given, and accesses that count themselves.
// The block Job mirrors the structure of that name in Kernels.cpp.

layout(local_size_x = 64) in;

const uint MaxRank = 8;

struct Layout {
  int Offset;
  int Capacity;
  int Strides[MaxRank];
};

layout(std430, binding = 0) buffer Job {
  uint Invocations;
  uint Reads;
  uint Writes;
  uint OutOfRange;
  uint Count;
  uint Rank;
  uint Sizes[MaxRank];
  Layout Target;
  Layout Source;
  float Scale;
  float Addend;
};
layout(std430, binding = 1) buffer TargetBuffer { float TargetData[]; };
layout(std430, binding = 2) readonly buffer SourceBuffer { float SourceData[]; };

// Where an element lies in its buffer, or -1 if it lies outside.
int locate(Layout In, uint Element) {
  int At = In.Offset;
  for (uint Axis = Rank; Axis-- > 0; Element /= Sizes[Axis])
    At += int(Element % Sizes[Axis]) * In.Strides[Axis];
  if (At >= 0 && At < In.Capacity)
    return At;
  atomicAdd(OutOfRange, 1);
  return -1;
}

bool read(bool FromTarget, uint Element, out float Value) {
  int At = FromTarget ? locate(Target, Element) : locate(Source, Element);
  if (At < 0)
    return false;
  atomicAdd(Reads, 1);
  Value = FromTarget ? TargetData[At] : SourceData[At];
  return true;
}

void write(uint Element, float Value) {
  int At = locate(Target, Element);
  if (At < 0)
    return;
  atomicAdd(Writes, 1);
  TargetData[At] = Value;
}

// Each kernel defines this.
void process(uint Element);

void main() {
  atomicAdd(Invocations, 1);
  uint Step = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
  for (uint Element = gl_GlobalInvocationID.x; Element < Count; Element += Step)
    process(Element);
}
