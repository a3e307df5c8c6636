// A zero that only a guess about unknown code brings about is no evidence.
#include "allocate.h"

#include <functional>
#include <tuple>

// A division by 0 has no result.
void perItem(const Floats& items, unsigned total) { ALLOCATE(total / items.size()); }
void perItemOrNone(const Floats& items, unsigned total) {
  ALLOCATE(items.empty() ? 0 : total / items.size());  // expect: vulkan-zero-size-allocation
}

// Nothing shows that a function which is out of sight gives an empty list.
static VkDeviceSize bytesOf(const Floats& parts) {
  VkDeviceSize bytes = 0;
  for (float part : parts)
    bytes += part > 0 ? 8 : 4;
  return bytes;
}
void loadScene(const std::function<std::tuple<Floats, int>()>& read) {
  const auto [found, version] = read();
  Floats parts;
  for (float part : found)
    parts.push_back(part);
  ALLOCATE(bytesOf(parts));
}
void loadParts(const Floats& parts) { ALLOCATE(bytesOf(parts)); }  // expect: vulkan-zero-size-allocation

// A driver fills a list with real handles.
static void adoptOrMake(VkImage image, VkDeviceSize bytes) {
  if (!image)
    ALLOCATE(bytes);
}
void adoptImages(VkDevice device, VkSwapchainKHR swapchain, uint32_t count) {
  std::vector<VkImage> images(count);
  vkGetSwapchainImagesKHR(device, swapchain, &count, images.data());
  for (VkImage image : images)
    adoptOrMake(image, 0);
}

// Whoever uses the class fills a public field in.
class Upload {
 public:
  Upload() {}
  void record() const { ALLOCATE(data.size()); }
  Floats data;
};

// A layer of unknown class is most likely not the one that allocates.
struct Layer {
  virtual ~Layer() = default;
  virtual void forward(unsigned width) = 0;
};
template <int>
struct Activation : Layer {
  void forward(unsigned) override {}
};
Layer* activations[] = {new Activation<1>, new Activation<2>, new Activation<3>, new Activation<4>,
                        new Activation<5>, new Activation<6>, new Activation<7>, new Activation<8>};
struct Padding : Layer {
  void forward(unsigned width) override { ALLOCATE(width); }
};
void runAny(Layer& layer) { layer.forward(0); }
struct Concat : Layer {
  void forward(unsigned width) override { ALLOCATE(width); }  // expect: vulkan-zero-size-allocation
};
void runConcat() {
  Concat concat;
  Layer& layer = concat;
  layer.forward(0);
}

// A project's smart pointer hides nothing of what it points to.
struct Scene {
  Floats parts;
};
template <class T>
class Ref {
 public:
  explicit Ref(T* target) : target_(target) {}
  T* operator->() const { return target_; }

 private:
  T* target_;
};
void loadShared(const Ref<Scene>& scene) { ALLOCATE(scene->parts.size()); }  // expect: vulkan-zero-size-allocation

// A new object is not one that was passed in.
void compare(const Scene* given) {
  Scene scenes[2];
  ALLOCATE(given == &scenes[1] ? 0 : 4);
}
