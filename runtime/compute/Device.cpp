#include "runtime/compute/DeviceState.h"

#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>

namespace backend_tidy::shim {

constexpr const char *NoDevice =
    "there is no Vulkan device; the package mesa-vulkan-drivers provides one "
    "that needs no GPU";

void succeed(VkResult Result, const char *Function) {
  if (Result < VK_SUCCESS)
    throw std::runtime_error(std::string("backend-tidy: ") + Function +
                             " failed with " + std::to_string(Result));
}

void finishCompute(VkCommandBuffer Commands, VkQueue Queue) {
  // For the host, and for the next kernel.
  const VkMemoryBarrier Written{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                .dstAccessMask = VK_ACCESS_HOST_READ_BIT |
                                                 VK_ACCESS_SHADER_READ_BIT |
                                                 VK_ACCESS_SHADER_WRITE_BIT};
  vkCmdPipelineBarrier(Commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                       VK_PIPELINE_STAGE_HOST_BIT |
                           VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                       0, 1, &Written, 0, nullptr, 0, nullptr);
  succeed(vkEndCommandBuffer(Commands), "vkEndCommandBuffer");

  const VkSubmitInfo Submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &Commands};
  succeed(vkQueueSubmit(Queue, 1, &Submit, VK_NULL_HANDLE), "vkQueueSubmit");
  succeed(vkQueueWaitIdle(Queue), "vkQueueWaitIdle");
}

static std::optional<uint32_t> computeFamily(VkPhysicalDevice Physical) {
  uint32_t Count = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(Physical, &Count, nullptr);
  std::vector<VkQueueFamilyProperties> Families(Count);
  vkGetPhysicalDeviceQueueFamilyProperties(Physical, &Count, Families.data());
  for (uint32_t Index = 0; Index < Count; ++Index)
    if ((Families[Index].queueFlags & VK_QUEUE_COMPUTE_BIT) != 0)
      return Index;
  return std::nullopt;
}

static VkPhysicalDevice choose(VkInstance Instance) {
  uint32_t Count = 0;
  vkEnumeratePhysicalDevices(Instance, &Count, nullptr);
  std::vector<VkPhysicalDevice> All(Count);
  vkEnumeratePhysicalDevices(Instance, &Count, All.data());
  std::erase_if(All, [](VkPhysicalDevice One) { return !computeFamily(One); });
  if (All.empty())
    throw std::runtime_error(NoDevice);

  const char *Wanted = std::getenv("BACKEND_TIDY_DEVICE");
  std::string Names;
  for (VkPhysicalDevice One : All) {
    VkPhysicalDeviceProperties Properties;
    vkGetPhysicalDeviceProperties(One, &Properties);
    const std::string Name = Properties.deviceName;
    if (Wanted ? Name.find(Wanted) != std::string::npos
               : Properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
      return One;
    Names += (Names.empty() ? "'" : ", '") + Name + "'";
  }
  if (Wanted)
    throw std::runtime_error("BACKEND_TIDY_DEVICE is '" + std::string(Wanted) +
                             "', but the Vulkan devices are " + Names);
  return All.front();
}

Device::Device() : Own(std::make_unique<State>()) {
  // The newest version, so that the code under test may use what it likes.
  VkApplicationInfo Application{VK_STRUCTURE_TYPE_APPLICATION_INFO};
  Application.pApplicationName = "backend-tidy";
  Application.apiVersion = VK_HEADER_VERSION_COMPLETE;
  VkInstanceCreateInfo Instance{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
  Instance.pApplicationInfo = &Application;
  if (vkCreateInstance(&Instance, nullptr, &Own->Instance) != VK_SUCCESS)
    throw std::runtime_error(NoDevice);
  Own->Physical = choose(Own->Instance);
  Own->QueueFamily = *computeFamily(Own->Physical);

  const float Priority = 1;
  VkDeviceQueueCreateInfo Queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO};
  Queue.queueFamilyIndex = Own->QueueFamily;
  Queue.queueCount = 1;
  Queue.pQueuePriorities = &Priority;
  VkDeviceCreateInfo Info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO};
  // A user's shader may need any feature.
  VkPhysicalDeviceVulkan12Features Newer{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan11Features Older{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &Newer};
  VkPhysicalDeviceFeatures2 Features{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &Older};
  VkPhysicalDeviceProperties Properties;
  vkGetPhysicalDeviceProperties(Own->Physical, &Properties);
  if (Properties.apiVersion >= VK_API_VERSION_1_2) {
    vkGetPhysicalDeviceFeatures2(Own->Physical, &Features);
    Info.pNext = &Features;
  }
  Info.queueCreateInfoCount = 1;
  Info.pQueueCreateInfos = &Queue;
  succeed(vkCreateDevice(Own->Physical, &Info, nullptr, &Own->Handle),
          "vkCreateDevice");
  vkGetDeviceQueue(Own->Handle, Own->QueueFamily, 0, &Own->Queue);
}

Device::~Device() = default;

Device::State::~State() {
  Kernels.reset();
  vkDestroyDevice(Handle, nullptr);
  vkDestroyInstance(Instance, nullptr);
}

Device &Device::shared() {
  static auto &Only = *new Device;
  return Only;
}

VkInstance Device::instance() const { return Own->Instance; }
VkPhysicalDevice Device::physical() const { return Own->Physical; }
VkDevice Device::handle() const { return Own->Handle; }
VkQueue Device::queue() const { return Own->Queue; }
uint32_t Device::queueFamily() const { return Own->QueueFamily; }

} // namespace backend_tidy::shim
