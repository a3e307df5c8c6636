// Sizes that travel through memory: fields, arrays, pointers and wrappers.
#include <vulkan/vulkan.h>

#include <array>
#include <cstring>
#include <memory>
#include <optional>
#include <stdexcept>
#include <tuple>
#include <vector>

#include "allocate.h"

struct Shape {
  size_t dims[2];
};
void query(size_t* bytes);
void fill(Floats& into);
Floats load();

void array_and_copy(const Floats& v) {
  Shape shape{{4, v.size()}};
  const Shape copy = shape;
  shape.dims[1] = 8;
  ALLOCATE(copy.dims[0]);
  ALLOCATE(copy.dims[1]);  // expect: vulkan-zero-size-allocation
  ALLOCATE(shape.dims[1]);
}

void standard_array(const Floats& v) {
  const std::array<size_t, 2> dims{v.size(), 3};
  ALLOCATE(dims[0]);  // expect: vulkan-zero-size-allocation
  ALLOCATE(dims[1] * dims.size());
  const auto [width, height] = dims;
  ALLOCATE(width);  // expect: vulkan-zero-size-allocation
  ALLOCATE(height);
}

static void measure(const Floats& v, size_t* bytes, size_t& padded) {
  *bytes = v.size() * 4;
  padded = *bytes + 16;
}
void out_parameters(const Floats& v) {
  size_t bytes = 1, padded = 0;
  measure(v, &bytes, padded);
  ALLOCATE(bytes);  // expect: vulkan-zero-size-allocation
  ALLOCATE(padded);
}

static void at_least_four(size_t* bytes) {
  if (*bytes == 0) *bytes = 4;
}
void fixed_through_pointer(const Floats& v) {
  size_t bytes = v.size();
  at_least_four(&bytes);
  ALLOCATE(bytes);
}

void written_out_of_sight() {
  size_t bytes = 0;
  query(&bytes);
  ALLOCATE(bytes);
  Floats data;
  ALLOCATE(data.size());  // expect: vulkan-zero-size-allocation
  fill(data);
  ALLOCATE(data.size());
}

void loaded() { ALLOCATE(load().size()); }  // expect: vulkan-zero-size-allocation

void cleared(VkDevice device, VkBuffer* out) {
  VkBufferCreateInfo info;
  std::memset(&info, 0, sizeof info);
  info.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO;
  vkCreateBuffer(device, &info, nullptr, out);  // expect: vulkan-zero-size-allocation
}

void heap(const Floats& v) {
  auto* raw = new Shape{{v.size(), 1}};
  ALLOCATE(raw->dims[0]);  // expect: vulkan-zero-size-allocation
  auto owned = std::make_unique<Shape>(*raw);
  ALLOCATE(owned->dims[0]);  // expect: vulkan-zero-size-allocation
  ALLOCATE((*owned).dims[1]);
  const std::shared_ptr<Shape> shared(raw), other = shared;
  other->dims[0] = 4;
  ALLOCATE(shared->dims[0]);
}

void containers(const Floats& v) {
  Floats copy(v.begin(), v.end());
  ALLOCATE(copy.size());  // expect: vulkan-zero-size-allocation
  copy.push_back(1);
  ALLOCATE(copy.size());
  copy.resize(v.size());
  ALLOCATE(copy.size());  // expect: vulkan-zero-size-allocation
  copy.insert(copy.end(), {1, 2});
  ALLOCATE(copy.size());
}

void sized_by_unknown(size_t count) { ALLOCATE(Floats(count).size()); }

static const Floats kQuad = {0, 0, 1, 1};
static Floats filled_elsewhere;
constexpr Shape kTile{{8, 0}};
void globals() {
  ALLOCATE(kQuad.size());
  ALLOCATE(filled_elsewhere.size());
  ALLOCATE(kTile.dims[0]);
  ALLOCATE(kTile.dims[1]);  // expect: vulkan-zero-size-allocation
}

static std::optional<size_t> bytes_of(const Floats& v) {
  if (v.empty()) return std::nullopt;
  return v.size() * 4;
}
void optionals(const Floats& v) {
  if (const auto bytes = bytes_of(v)) ALLOCATE(*bytes);
  ALLOCATE(bytes_of(v).value_or(4));
  ALLOCATE(bytes_of(v).value_or(0));  // expect: vulkan-zero-size-allocation
}

static std::pair<size_t, size_t> both(const Floats& v) { return {v.size(), 4}; }
void pairs(const Floats& v) {
  const auto [count, item] = both(v);
  ALLOCATE(count);  // expect: vulkan-zero-size-allocation
  ALLOCATE(item);
  ALLOCATE(std::get<1>(std::make_tuple(1, v.size())));  // expect: vulkan-zero-size-allocation
}

class Builder {
 public:
  Builder& count(size_t n) {
    count_ = n;
    return *this;
  }
  void build() const { ALLOCATE(count_); }  // expect: vulkan-zero-size-allocation
  void build_padded() const { ALLOCATE(count_ + 1); }

 private:
  size_t count_ = 1;
};
void setter(const Floats& v) { Builder().count(v.size()).build(); }

// With no call between them, a method finds what a setter left.
class Resized {
 public:
  void assign(const Floats& v) { count_ = v.size(); }
  void upload() const { ALLOCATE(count_); }  // expect: vulkan-zero-size-allocation

 private:
  size_t count_ = 1;
};

class ResizedSafely {
 public:
  void assign(const Floats& v) {
    if (!v.empty()) count_ = v.size();
  }
  void upload() const { ALLOCATE(count_); }

 private:
  size_t count_ = 1;
};

class Batch {
 public:
  void add(float x) { values_.push_back(x); }
  void flush() const { ALLOCATE(values_.size()); }  // expect: vulkan-zero-size-allocation

 private:
  Floats values_;
};

class NeverEmpty {
 public:
  explicit NeverEmpty(Floats values) : values_(std::move(values)) {
    if (values_.empty()) throw std::invalid_argument("empty");
  }
  void upload() const { ALLOCATE(values_.size()); }

 private:
  Floats values_;
};

struct Mesh {
  Floats vertices;
  size_t unknown_count;
};
void plain_struct(const Mesh& mesh) {
  ALLOCATE(mesh.vertices.size());  // expect: vulkan-zero-size-allocation
  ALLOCATE(mesh.unknown_count);
}

struct Base {
  explicit Base(size_t bytes) { ALLOCATE(bytes); }  // expect: vulkan-zero-size-allocation
};
struct Inherits : Base {
  using Base::Base;
};
struct Delegates : Inherits {
  explicit Delegates(size_t count) : Inherits(count * 4) {}
  explicit Delegates(const Floats& v) : Delegates(v.size()) {}
};

struct Emplaced {
  explicit Emplaced(uint32_t count, uint32_t item = 4) { ALLOCATE(count * item); }  // expect: vulkan-zero-size-allocation
};
void emplaced(const Floats& v, std::vector<Emplaced>& all) { all.emplace_back(v.size()); }

struct Guarded {
  explicit Guarded(const Floats& v) { ALLOCATE(v.size()); }
};
std::unique_ptr<Guarded> guarded_factory(const Floats& v) { return v.empty() ? nullptr : std::make_unique<Guarded>(v); }

struct PlainWithSetter {
  void assign(const Floats& v) { count = v.size(); }
  void upload() const { ALLOCATE(count); }  // expect: vulkan-zero-size-allocation
  size_t count = 1;
};

class Hidden {
 public:
  explicit Hidden(const Floats& v) : state_(new State{v.size()}) {}
  void upload() const { ALLOCATE(state_->count); }  // expect: vulkan-zero-size-allocation

 private:
  struct State {
    size_t count;
  };
  std::unique_ptr<State> state_;
};

class CheckedAfterHelper {
 public:
  explicit CheckedAfterHelper(const Floats& v) {
    init(v.size());
    if (count_ == 0) throw std::invalid_argument("empty");
  }
  void upload() const { ALLOCATE(count_); }

 private:
  void init(size_t count) { count_ = count; }
  size_t count_;
};

void text(const std::string& s) {
  ALLOCATE(s.size());  // expect: vulkan-zero-size-allocation
  if (s != "") ALLOCATE(s.size());
}

class Inherited {
 public:
  size_t checked() const { return checked_.size(); }
  size_t unchecked() const { return unchecked_.size(); }
  Inherited(const Floats& v, const Floats& w) : checked_(v), unchecked_(w) {
    if (v.empty()) throw 1;
  }

 protected:
  Floats checked_, unchecked_;
};

void protected_fields(const Inherited& object) {
  ALLOCATE(object.checked());
  ALLOCATE(object.unchecked());  // expect: vulkan-zero-size-allocation
}

struct Format {
  size_t stride;
  bool is_index() const;
};

class Formatted {
 public:
  void set_format(Format* format) { format_ = format; }
  Format* format() const { return format_; }
  size_t bytes() const { return format_ ? 3 * format_->stride : 0; }

 private:
  Format* format_ = nullptr;
};

void defensive_zero(const Formatted& data) {
  if (data.format()->is_index()) ALLOCATE(data.bytes());
}

void format_never_set() {
  ALLOCATE(Formatted().bytes());  // expect: vulkan-zero-size-allocation
}

struct Wishes {
  bool has_normals;
};

void chosen_by_a_flag(const Wishes& wishes) {
  ALLOCATE(wishes.has_normals ? 12 : 0);  // expect: vulkan-zero-size-allocation
}

// Whoever fills in an array from outside decides what it holds.
struct Planes {
  Planes() {}
  void upload() const { ALLOCATE(strides[0]); }
  size_t strides[3] = {};
};
void set_stride(Planes& planes, unsigned plane, size_t stride) { planes.strides[plane] = stride; }

class Extents {
 public:
  void assign(const Floats& v) { counts_[1] = v.size(); }
  void upload() const { ALLOCATE(counts_[1]); }  // expect: vulkan-zero-size-allocation

 private:
  size_t counts_[2] = {1, 1};
};
