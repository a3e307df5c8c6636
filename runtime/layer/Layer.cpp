// The layer's side of the interface to Vulkan's loader.
#include "runtime/layer/DeadMemory.h"
#include "runtime/layer/Inspection.h"
#include "runtime/layer/ShaderWatch.h"
#include "runtime/layer/StructureTypes.h"

#include <vulkan/vk_layer.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <span>
#include <type_traits>
#include <unordered_map>

namespace backend_tidy::layer {
namespace {

/// Their rules are about a limit, and so stand in no table.
#define DISPATCHES                                                             \
  COMMAND(vkCmdDispatch)                                                       \
  COMMAND(vkCmdDispatchBase) COMMAND(vkCmdDispatchBaseKHR)

// NOLINTNEXTLINE(performance-enum-size): newer headers have more commands.
enum Command : uint16_t {
#define COMMAND(Name) Id_##Name,
  DISPATCHES
#include "Sinks.inc"
      CommandCount
};

constexpr std::array<const char *, CommandCount> CommandNames{
#define COMMAND(Name) #Name,
    DISPATCHES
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
  VkDevice Device = VK_NULL_HANDLE;
  std::array<PFN_vkVoidFunction, CommandCount> Commands = {};
  std::array<uint32_t, 3> MaxGroups = {};

  /// Shaders are watched after all other checks.
  [[nodiscard]] PFN_vkVoidFunction lookUp(const char *Name) const {
    return withShaderWatch(Device, Name, DeviceLookup(Device, Name));
  }
};

/// An object shares the loader's table, its first word, with its instance or
/// device. An entry is overwritten when the loader uses that address again.
class Chains {
public:
  static void set(void *Handle, const Next &Below) {
    const std::unique_lock Held(get().Lock);
    get().ByTable[*static_cast<void **>(Handle)] = Below;
  }
  static const Next &below(void *Handle) {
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

/// A witness is held to what every device allows, and any other program to what
/// its own does.
void checkGroups(Call &Seen, VkCommandBuffer Commands, uint32_t X, uint32_t Y,
                 uint32_t Z) {
  constexpr uint32_t Guaranteed = 65'535;
  const auto Most = [&](size_t Axis) {
    return replacesRefusedCalls() ? Guaranteed
                                  : Chains::below(Commands).MaxGroups[Axis];
  };
  Seen.requireAtMost("groupCountX", X, Most(0),
                     "VUID-vkCmdDispatch-groupCountX-00386");
  Seen.requireAtMost("groupCountY", Y, Most(1),
                     "VUID-vkCmdDispatch-groupCountY-00387");
  Seen.requireAtMost("groupCountZ", Z, Most(2),
                     "VUID-vkCmdDispatch-groupCountZ-00388");
}

template <> constexpr auto Checks<Id_vkCmdDispatch> = checkGroups;
template <>
constexpr auto Checks<Id_vkCmdDispatchBase> =
    [](Call &Seen, VkCommandBuffer Commands, uint32_t /*BaseX*/,
       uint32_t /*BaseY*/, uint32_t /*BaseZ*/,
       auto... Counts) { checkGroups(Seen, Commands, Counts...); };
template <>
constexpr auto Checks<Id_vkCmdDispatchBaseKHR> = Checks<Id_vkCmdDispatchBase>;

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

template <class Argument> Argument repaired(Command Id, Argument Passed) {
  if constexpr (StructureName<Argument>.empty())
    return Passed;
  else
    return static_cast<Argument>(
        repair(CommandNames[Id], StructureName<Argument>, Passed));
}

/// Makes a valid call in place of an invalid one, if there is such a call.
template <Command Id, class Pointer, class... Arguments>
std::optional<VkResult> replace(Pointer Real, Arguments... Passed) {
  if constexpr (std::is_null_pointer_v<decltype(Checks<Id>)>)
    return Real(repaired(Id, Passed)...);
  // With nothing to hand back, to do nothing is as good.
  if constexpr (Id == Id_vkBindBufferMemory || Id == Id_vkBindImageMemory) {
    noteReplacement(CommandNames[Id]);
    return VK_SUCCESS;
  }
  return std::nullopt;
}

template <Command Id>
std::optional<VkResult> replace(PFN_vkMapMemory Real, VkDevice Device,
                                VkDeviceMemory Memory, VkDeviceSize Offset,
                                VkDeviceSize /*Size*/, VkMemoryMapFlags Flags,
                                void **Mapped) {
  if (!Memory)
    return std::nullopt;
  noteReplacement(CommandNames[Id]);
  return Real(Device, Memory, Offset, VK_WHOLE_SIZE, Flags, Mapped);
}

template <Command Id>
std::optional<VkResult>
replace(PFN_vkCreateDescriptorPool Real, VkDevice Device,
        const VkDescriptorPoolCreateInfo *Given,
        const VkAllocationCallbacks *Memory, VkDescriptorPool *Made) {
  VkDescriptorPoolCreateInfo Info = *Given;
  const auto Asked = elements(Info.pPoolSizes, Info.poolSizeCount);
  std::vector Sizes(Asked.begin(), Asked.end());
  for (VkDescriptorPoolSize &One : Sizes)
    One.descriptorCount = std::max(One.descriptorCount, 1U);
  Info.maxSets = std::max(Info.maxSets, 1U);
  Info.pPoolSizes = Sizes.data();
  noteReplacement(CommandNames[Id]);
  return Real(Device, &Info, Memory, Made);
}

template <Command Id, class Pointer> struct Hook;
template <Command Id, class Result, class Handle, class... Arguments>
struct Hook<Id, Result(VKAPI_PTR *)(Handle, Arguments...)> {
  static Result VKAPI_CALL call(Handle On, Arguments... Passed) {
    const auto Real =
        reinterpret_cast<decltype(&call)>(Chains::below(On).Commands[Id]);
    if (isValid<Id>(On, Passed...) || !refusesInvalidCalls())
      return Real(On, Passed...);
    (clearResult(Passed), ...);
    if constexpr (std::is_same_v<Result, VkResult>) {
      return (replacesRefusedCalls() ? replace<Id>(Real, On, Passed...)
                                     : std::nullopt)
          .value_or(VK_ERROR_VALIDATION_FAILED_EXT);
    } else {
      // The caller cannot tell that nothing was done.
      if (replacesRefusedCalls())
        noteReplacement(CommandNames[Id]);
      return Result();
    }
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
  DISPATCHES
#include "Sinks.inc"
  return nullptr;
}

template <class Argument> static uintptr_t asWord(Argument Passed) {
  if constexpr (std::is_pointer_v<Argument>)
    return reinterpret_cast<uintptr_t>(Passed);
  else
    return static_cast<uintptr_t>(Passed);
}

/// Returns whether the call may go on to the driver.
static bool checkStructures(std::string_view Command,
                            std::span<const uintptr_t> Arguments) {
  checkArguments(Command, Arguments);
  return checkStructureTypes(Command, Arguments);
}

/// What comes after checkStructures().
static PFN_vkVoidFunction afterPointers(void *Handle, const char *Name) {
  const Next &Below = Chains::below(Handle);
  const PFN_vkVoidFunction Own = hookFor(Name);
  return Own ? Own : Below.lookUp(Name);
}

/// \p Name is a lambda that gives the command's.
template <class Name, class Result, class Handle, class... Arguments>
static PFN_vkVoidFunction
pointerHook(Name /*Of*/, Result(VKAPI_PTR * /*Like*/)(Handle, Arguments...)) {
  return erase(+[](Handle On, Arguments... Passed) -> Result {
    if (!checkStructures(Name()(), std::array{asWord(On), asWord(Passed)...})) {
      if constexpr (std::is_same_v<Result, VkResult>)
        return VK_ERROR_VALIDATION_FAILED_EXT;
      else
        return Result();
    }
    return reinterpret_cast<Result(VKAPI_PTR *)(Handle, Arguments...)>(
        afterPointers(On, Name()()))(On, Passed...);
  });
}

static PFN_vkVoidFunction pointerHookFor(std::string_view Wanted) {
#define DEVICE_COMMAND(Name)                                                   \
  if (Wanted == #Name)                                                         \
    return pointerHook([] { return #Name; }, PFN_##Name());
#include "Pointers.inc"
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

/// \p Given as the program has passed it. The loader's own structures lie in no
/// memory that the sanitizer knows, and would hide the rest of the chain.
template <class Info>
static Info withoutLinks(Info Given, VkStructureType Loaders) {
  while (Given.pNext &&
         static_cast<const VkBaseInStructure *>(Given.pNext)->sType == Loaders)
    Given.pNext = static_cast<const VkBaseInStructure *>(Given.pNext)->pNext;
  return Given;
}

static VkResult VKAPI_CALL createInstance(const VkInstanceCreateInfo *Info,
                                          const VkAllocationCallbacks *Memory,
                                          VkInstance *Made) {
  const PFN_vkGetInstanceProcAddr Lookup =
      takeLink<VkLayerInstanceCreateInfo>(
          Info, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
          ->pfnNextGetInstanceProcAddr;
  IsInserted = true;
  const auto Own =
      withoutLinks(*Info, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
  if (!checkStructures("vkCreateInstance",
                       std::array{asWord(&Own), asWord(Memory)}))
    return VK_ERROR_INITIALIZATION_FAILED;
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
  const auto Own =
      withoutLinks(*Info, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  if (!checkStructures(
          "vkCreateDevice",
          std::array{asWord(Physical), asWord(&Own), asWord(Memory)}))
    return VK_ERROR_INITIALIZATION_FAILED;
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
  Next Below{.DeviceLookup = Link.pfnNextGetDeviceProcAddr, .Device = *Made};
  const Next &Above = Chains::below(Physical);
  VkPhysicalDeviceProperties Properties;
  reinterpret_cast<PFN_vkGetPhysicalDeviceProperties>(Above.InstanceLookup(
      Above.Instance, "vkGetPhysicalDeviceProperties"))(Physical, &Properties);
  Below.MaxGroups = std::to_array(Properties.limits.maxComputeWorkGroupCount);
  VkPhysicalDeviceMemoryProperties Types;
  reinterpret_cast<PFN_vkGetPhysicalDeviceMemoryProperties>(
      Above.InstanceLookup(Above.Instance,
                           "vkGetPhysicalDeviceMemoryProperties"))(Physical,
                                                                   &Types);
  watchShaders(*Made, Below.DeviceLookup, Properties.limits, Types);
  for (size_t Id = 0; Id < CommandCount; ++Id)
    Below.Commands[Id] = Below.lookUp(CommandNames[Id]);
  Chains::set(*Made, Below);
  return Result;
}

static PFN_vkVoidFunction VKAPI_CALL lookUpInDevice(VkDevice Device,
                                                    const char *Name) {
  if (std::string_view(Name) == "vkGetDeviceProcAddr")
    return erase(&lookUpInDevice);
  // What the driver lacks must stay missing.
  const PFN_vkVoidFunction Below = Chains::below(Device).lookUp(Name);
  PFN_vkVoidFunction Own =
      isSanitized() || replacesRefusedCalls() ? pointerHookFor(Name) : nullptr;
  if (!Own)
    Own = hookFor(Name);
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
