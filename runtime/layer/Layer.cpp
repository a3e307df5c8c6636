// The layer's side of the interface to Vulkan's loader.
#include "runtime/layer/Inspection.h"

#include <vulkan/vk_layer.h>

#include <array>
#include <atomic>
#include <mutex>
#include <shared_mutex>
#include <span>
#include <type_traits>
#include <unordered_map>

namespace backend_tidy::layer {
namespace {

enum Command : uint8_t {
#define COMMAND(Name) Id_##Name,
#include "Sinks.inc"
  CommandCount
};

constexpr std::array<const char *, CommandCount> CommandNames{
#define COMMAND(Name) #Name,
#include "Sinks.inc"
};

template <class Argument> constexpr std::string_view StructureName;
#define STRUCTURE(Type)                                                        \
  template <> constexpr std::string_view StructureName<const Type *> = #Type;
#include "Sinks.inc"

/// The way down the chain of layers, for an instance or for a device.
struct Next {
  PFN_vkGetInstanceProcAddr InstanceLookup = nullptr;
  VkInstance Instance = VK_NULL_HANDLE;
  PFN_vkGetDeviceProcAddr DeviceLookup = nullptr;
  std::array<PFN_vkVoidFunction, CommandCount> Commands = {};
};

/// An object shares the loader's table, its first word, with its instance or
/// device. An entry is overwritten when the loader uses that address again.
class Chains {
public:
  static void set(void *Handle, const Next &Below) {
    const std::unique_lock Held(get().Lock);
    get().ByTable[*static_cast<void **>(Handle)] = Below;
  }
  static Next below(void *Handle) {
    const std::shared_lock Held(get().Lock);
    return get().ByTable.at(*static_cast<void **>(Handle));
  }

private:
  /// Never destroyed: a program may call Vulkan while it exits.
  static Chains &get() {
    static auto &Only = *new Chains;
    return Only;
  }

  std::shared_mutex Lock;
  std::unordered_map<void *, Next> ByTable;
};

std::atomic<bool> IsInserted;

/// Set once any device has that feature.
std::atomic<bool> HasNullDescriptors;

template <class Item>
std::span<const Item> elements(const Item *First, size_t Count) {
  return {First, First ? Count : 0};
}

/// A command without any has a structure instead.
template <Command Id> constexpr auto Checks = nullptr;
#define CHECKS(Name, ...)                                                      \
  template <> constexpr auto Checks<Id_##Name> = __VA_ARGS__;
#include "Sinks.inc"

template <class Argument> bool isValidStructure(Command Id, Argument Passed) {
  if constexpr (StructureName<Argument>.empty())
    return true;
  else
    return inspect(CommandNames[Id], StructureName<Argument>, Passed);
}

template <Command Id, class... Arguments> bool isValid(Arguments... Passed) {
  if constexpr (std::is_null_pointer_v<decltype(Checks<Id>)>) {
    return (isValidStructure(Id, Passed) && ...);
  } else {
    Call Seen(CommandNames[Id]);
    Checks<Id>(Seen, Passed...);
    return Seen.finish();
  }
}

/// A refused call leaves a null handle where it would have put one.
template <class Argument> void clearResult(Argument /*Passed*/) {}
template <class Object> void clearResult(Object **Result) { *Result = nullptr; }

template <Command Id, class Pointer> struct Hook;
template <Command Id, class Result, class Handle, class... Arguments>
struct Hook<Id, Result(VKAPI_PTR *)(Handle, Arguments...)> {
  static Result VKAPI_CALL call(Handle On, Arguments... Passed) {
    if (!isValid<Id>(On, Passed...) && refusesInvalidCalls()) {
      (clearResult(Passed), ...);
      return static_cast<Result>(std::is_same_v<Result, VkResult>
                                     ? VK_ERROR_VALIDATION_FAILED_EXT
                                     : 0);
    }
    return reinterpret_cast<decltype(&call)>(Chains::below(On).Commands[Id])(
        On, Passed...);
  }
};

} // namespace

bool isInserted() { return IsInserted; }

template <class Pointer> static PFN_vkVoidFunction erase(Pointer Function) {
  return reinterpret_cast<PFN_vkVoidFunction>(Function);
}

static PFN_vkVoidFunction hookFor(std::string_view Wanted) {
#define COMMAND(Name)                                                          \
  if (Wanted == #Name)                                                         \
    return erase(&Hook<Id_##Name, PFN_##Name>::call);
#include "Sinks.inc"
  return nullptr;
}

/// Takes this layer's link off the list that the loader has chained to \p Info.
template <class Loader>
static auto takeLink(const void *Info, VkStructureType Type) {
  const auto *Found = static_cast<const Loader *>(Info);
  while (Found->sType != Type || Found->function != VK_LAYER_LINK_INFO)
    Found = static_cast<const Loader *>(Found->pNext);
  auto *Link = Found->u.pLayerInfo;
  const_cast<Loader *>(Found)->u.pLayerInfo = Link->pNext;
  return Link;
}

static VkResult VKAPI_CALL createInstance(const VkInstanceCreateInfo *Info,
                                          const VkAllocationCallbacks *Memory,
                                          VkInstance *Made) {
  const PFN_vkGetInstanceProcAddr Lookup =
      takeLink<VkLayerInstanceCreateInfo>(
          Info, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
          ->pfnNextGetInstanceProcAddr;
  IsInserted = true;
  const VkResult Result = reinterpret_cast<PFN_vkCreateInstance>(
      Lookup(nullptr, "vkCreateInstance"))(Info, Memory, Made);
  if (Result == VK_SUCCESS)
    Chains::set(*Made, {.InstanceLookup = Lookup, .Instance = *Made});
  return Result;
}

static VkResult VKAPI_CALL createDevice(VkPhysicalDevice Physical,
                                        const VkDeviceCreateInfo *Info,
                                        const VkAllocationCallbacks *Memory,
                                        VkDevice *Made) {
  const VkLayerDeviceLink &Link = *takeLink<VkLayerDeviceCreateInfo>(
      Info, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  const VkResult Result =
      reinterpret_cast<PFN_vkCreateDevice>(Link.pfnNextGetInstanceProcAddr(
          Chains::below(Physical).Instance, "vkCreateDevice"))(Physical, Info,
                                                               Memory, Made);
  if (Result != VK_SUCCESS)
    return Result;
  for (const auto *Asked = static_cast<const VkBaseInStructure *>(Info->pNext);
       Asked; Asked = Asked->pNext)
    if (Asked->sType ==
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT &&
        reinterpret_cast<const VkPhysicalDeviceRobustness2FeaturesEXT *>(Asked)
            ->nullDescriptor)
      HasNullDescriptors = true;
  Next Below{.DeviceLookup = Link.pfnNextGetDeviceProcAddr};
  for (size_t Id = 0; Id < CommandCount; ++Id)
    Below.Commands[Id] = Below.DeviceLookup(*Made, CommandNames[Id]);
  Chains::set(*Made, Below);
  return Result;
}

static PFN_vkVoidFunction VKAPI_CALL lookUpInDevice(VkDevice Device,
                                                    const char *Name) {
  if (std::string_view(Name) == "vkGetDeviceProcAddr")
    return erase(&lookUpInDevice);
  // What the driver lacks must stay missing.
  const PFN_vkVoidFunction Below =
      Chains::below(Device).DeviceLookup(Device, Name);
  const PFN_vkVoidFunction Own = hookFor(Name);
  return Below && Own ? Own : Below;
}

static PFN_vkVoidFunction VKAPI_CALL lookUpInInstance(VkInstance Instance,
                                                      const char *Name) {
  const std::string_view Wanted = Name;
  if (Wanted == "vkGetInstanceProcAddr")
    return erase(&lookUpInInstance);
  if (Wanted == "vkGetDeviceProcAddr")
    return erase(&lookUpInDevice);
  if (Wanted == "vkCreateInstance")
    return erase(&createInstance);
  if (Wanted == "vkCreateDevice")
    return erase(&createDevice);
  return Instance ? Chains::below(Instance).InstanceLookup(Instance, Name)
                  : nullptr;
}

} // namespace backend_tidy::layer

// NOLINTBEGIN(readability-identifier-naming): the loader chooses these names.
extern "C" [[gnu::visibility("default")]] VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(
    VkNegotiateLayerInterface *pVersionStruct) {
  constexpr uint32_t Version = 2;
  if (pVersionStruct->loaderLayerInterfaceVersion < Version)
    return VK_ERROR_INITIALIZATION_FAILED;
  pVersionStruct->loaderLayerInterfaceVersion = Version;
  pVersionStruct->pfnGetInstanceProcAddr =
      backend_tidy::layer::lookUpInInstance;
  pVersionStruct->pfnGetDeviceProcAddr = backend_tidy::layer::lookUpInDevice;
  pVersionStruct->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
// NOLINTEND(readability-identifier-naming)
