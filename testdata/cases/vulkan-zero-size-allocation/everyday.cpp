// Sizes and guards that travel through the standard library's everyday types.
#include <algorithm>
#include <functional>
#include <map>
#include <queue>
#include <set>
#include <stack>
#include <string>
#include <tuple>
#include <unordered_map>
#include <variant>

#include "allocate.h"

template <class... Each>
struct Overloads : Each... {
  using Each::operator()...;
};
template <class... Each>
Overloads(Each...) -> Overloads<Each...>;

void alternatives(const Floats& v) {
  const std::variant<std::monostate, size_t> held = v.size();
  ALLOCATE(std::get<size_t>(held));  // expect: vulkan-zero-size-allocation
  if (std::get_if<std::monostate>(&held)) ALLOCATE(0);
  std::visit(Overloads{[&](std::monostate) { ALLOCATE(v.size()); },
                       [](size_t n) { ALLOCATE(n); }},  // expect: vulkan-zero-size-allocation
             held);
}

struct Visitor {
  void operator()(int) const {}
  void operator()(const Floats& v) const { ALLOCATE(v.size()); }
};
void guarded_visit(const Floats& v) {
  if (!v.empty()) std::visit(Visitor{}, std::variant<int, Floats>(v));
}

void queue_and_stack(const Floats& v) {
  std::queue<size_t> queue;
  queue.push(16);
  queue.push(v.size());
  ALLOCATE(queue.front());
  queue.pop();
  ALLOCATE(queue.front());  // expect: vulkan-zero-size-allocation
  std::stack<size_t> stack;
  stack.push(16);
  stack.push(v.size());
  ALLOCATE(stack.top());  // expect: vulkan-zero-size-allocation
  stack.pop();
  ALLOCATE(stack.top());
}

void by_key(const Floats& v) {
  std::unordered_map<int, size_t> sizes;
  sizes[1] = v.size();
  sizes.emplace(2, 16);
  ALLOCATE(sizes.at(1));  // expect: vulkan-zero-size-allocation
  ALLOCATE(sizes[2]);
  sizes.insert_or_assign(1, 8);
  ALLOCATE(sizes.find(1)->second);
}

void each_entry(const Floats& v) {
  std::map<std::string, size_t> sizes;
  sizes["weights"] = v.size();
  for (const auto& [name, n] : sizes) ALLOCATE(n);  // expect: vulkan-zero-size-allocation
}

void flag_in_a_set(const Floats& v) {
  std::set<int> skipped;
  if (v.empty()) skipped.insert(7);
  if (!skipped.count(7)) ALLOCATE(v.size());
  if (!skipped.count(8)) ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
}

struct Checked {
  explicit Checked(const Floats& v) { ALLOCATE(v.size()); }
};
struct Unchecked {
  explicit Unchecked(size_t n) { ALLOCATE(n); }  // expect: vulkan-zero-size-allocation
};
void emplaced(const Floats& v, std::map<int, Checked>& checked, std::map<int, Unchecked>& unchecked) {
  if (!v.empty()) checked.try_emplace(1, v);
  unchecked.try_emplace(1, v.size());
}

void counted(const Floats& v) {
  ALLOCATE(std::count(v.begin(), v.end(), 1.0F));  // expect: vulkan-zero-size-allocation
  if (const size_t n = std::count_if(v.begin(), v.end(), [](float x) { return x > 0; })) ALLOCATE(n);
}

static void pair_of_sizes(size_t first, size_t second) {
  ALLOCATE(first);
  ALLOCATE(second);  // expect: vulkan-zero-size-allocation
}
void bound(const Floats& v) {
  const auto later = std::bind(pair_of_sizes, 16, std::placeholders::_1);
  later(v.size());
}

void applied(const Floats& v) {
  std::apply(
      [](size_t first, size_t second) {
        ALLOCATE(first);
        ALLOCATE(second);  // expect: vulkan-zero-size-allocation
      },
      std::make_tuple(size_t{16}, v.size()));
}

template <class Handle, class Info, class Command>
static Handle make(Command command, const Info& info) {
  Handle handle{};
  command(DEVICE, &info, nullptr, &handle);  // expect: vulkan-zero-size-allocation
  return handle;
}
void command_as_argument(const Floats& v) {
  make<VkBuffer>(vkCreateBuffer, VkBufferCreateInfo{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, v.size()});
}

struct DLTensor {
  int ndim;
  long* shape;
};
void shaped(const DLTensor& tensor) {
  size_t bytes = 4;
  for (int i = 0; i < tensor.ndim; ++i) bytes *= tensor.shape[i];
  ALLOCATE(bytes);  // expect: vulkan-zero-size-allocation
}

void loop_up_to_a_source(const DLTensor& tensor) {
  size_t bytes = 0;
  for (long i = 0; i < tensor.shape[0]; ++i) bytes += 4;
  ALLOCATE(bytes);  // expect: vulkan-zero-size-allocation
}
