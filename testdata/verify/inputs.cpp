// Each kind of input that a witness can make.
#include "create.h"

#include <array>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

using Floats = std::vector<float>;

static void internal(VkDevice device, const Floats& data) {
  CREATE(device, data.size() * 4);  // expect: vulkan-zero-size-allocation, confirmed
}
auto* const handed_out = &internal;

namespace outer {
namespace {
void overloaded(VkDevice device, Floats data, short) {
  CREATE(device, data.size() * 4);  // expect: vulkan-zero-size-allocation, confirmed
}
void overloaded(VkDevice, Floats, long) {}
void (*const handed_out)(VkDevice, Floats, short) = overloaded;
}  // namespace
}  // namespace outer

enum class Usage { Host,
                   Staging = 7 };
void behind_conditions(VkDevice device, const Floats& data, bool upload, int level, Usage usage, float scale) {
  if (upload && level == -40 && usage == Usage::Staging && scale > 2.5f)
    CREATE(device, data.size());  // expect: vulkan-zero-size-allocation, confirmed
}

void truncated(VkDevice device, const Floats& data) {
  if (data.size() > 20)
    CREATE(device, data.size() / 256);  // expect: vulkan-zero-size-allocation, confirmed
}

void optional(VkDevice device, const std::optional<Floats>& data, std::optional<int> limit) {
  if (data && !limit)
    CREATE(device, data->size());  // expect: vulkan-zero-size-allocation, confirmed
}

void nested(VkDevice device, const std::vector<Floats>& rows) {
  if (rows.size() > 2)
    CREATE(device, rows[2].size());  // expect: vulkan-zero-size-allocation, confirmed
}

void text(VkDevice device, const std::string& code, const char* label) {
  if (label[0] != 'x')
    CREATE(device, code.size());  // expect: vulkan-zero-size-allocation, confirmed
}

void keyed(VkDevice device, const std::map<std::string, int>& table) {
  CREATE(device, table.size() * 8);  // expect: vulkan-zero-size-allocation, confirmed
}

void moved(VkDevice device, std::vector<std::unique_ptr<int>>&& owned) {
  CREATE(device, owned.size());  // expect: vulkan-zero-size-allocation, confirmed
}

struct Mesh {
  std::array<int, 3> scale;
  Floats vertices;
};
struct Scene {
  VkDevice device;
  Mesh* mesh;
  std::shared_ptr<Mesh> spare;
};
void through_fields(const Scene& scene) {
  CREATE(scene.device, scene.mesh->vertices.size() * scene.mesh->scale[1]);  // expect: vulkan-zero-size-allocation, confirmed
  if (scene.spare)
    scene.spare->vertices.clear();
}

void shared(VkDevice device, std::shared_ptr<const Mesh> mesh) {
  CREATE(device, mesh->vertices.size());  // expect: vulkan-zero-size-allocation, confirmed
}

void unique(VkDevice device, std::unique_ptr<Mesh> mesh) {
  CREATE(device, mesh->vertices.size());  // expect: vulkan-zero-size-allocation, confirmed
}

struct Borrowed {
  const VkDevice device;
  const Floats& data;
};
void with_references(Borrowed view) {
  CREATE(view.device, view.data.size());  // expect: vulkan-zero-size-allocation, confirmed
}

template <class T>
void generic(VkDevice device, const std::vector<T>& data) {
  CREATE(device, data.size() * sizeof(T));  // expect: vulkan-zero-size-allocation, confirmed
}
template void generic<double>(VkDevice, const std::vector<double>&);

void loaded(VkDevice device, PFN_vkCreateBuffer create, const Floats& data, VkBuffer* out) {
  const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, data.size()};
  create(device, &info, nullptr, out);  // expect: vulkan-zero-size-allocation, confirmed
}

void with_callbacks(VkDevice device, const std::function<int(int)>& map, void (*note)(const char*), FILE* log,
                    const float (&matrix)[16], const std::u16string& name, std::initializer_list<float> data) {
  note("upload");
  std::fprintf(log, "%d", map(1));
  CREATE(device, data.size());  // expect: vulkan-zero-size-allocation, confirmed
}

void always(VkDevice device) {
  CREATE(device, 0);  // expect: vulkan-zero-size-allocation, confirmed
}

static VkDevice global_device;
void start_up(VkDevice device) { global_device = device; }
void on_global(const Floats& data) {
  CREATE(global_device, data.size());  // expect: vulkan-zero-size-allocation, confirmed
}

int main() { return 0; }
