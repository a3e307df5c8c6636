#include "runtime/layer/ShaderWatch.h"

#include "runtime/instrument/Instrument.h"
#include "runtime/layer/DispatchLog.h"
#include "runtime/layer/Layouts.h"
#include "runtime/trace/Trace.h"

#include <backend-tidy/Shim.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <list>
#include <mutex>

namespace backend_tidy::layer {

/// Of each pipeline, so many dispatches have their barriers and shared memory
/// recorded.
constexpr unsigned DetailedDispatches = 4;
/// A submission may wait for one that comes later.
constexpr uint64_t PatienceInNanoseconds = 30'000'000'000;

static std::atomic<bool> &isOn() {
  static std::atomic<bool> IsOn = [] {
    const char *Set = std::getenv(trace::InstrumentVariable);
    return Set && std::string_view(Set) == "1";
  }();
  return IsOn;
}

namespace {

struct Layout : PipelineLayout {
  /// With the log's set; null if the device allows no further one.
  VkPipelineLayout Extended = VK_NULL_HANDLE;
};

struct Pipeline {
  DispatchLog::Sites Sites;
  VkPipelineLayout Extended;
  uint32_t LogSet;
  unsigned Dispatches = 0;
};

struct Recording {
  VkPipeline Bound = VK_NULL_HANDLE;
  std::list<DispatchLog> Logs;
  std::vector<VkCommandBuffer> Secondary;
};

/// An entry is overwritten when the driver uses its handle again.
struct Watched : Driver {
  uint32_t MaxSets;
  std::recursive_mutex Lock = {};
  std::map<std::string, PFN_vkVoidFunction, std::less<>> Next = {};
  std::map<VkShaderModule, std::vector<uint32_t>> Modules = {};
  std::map<VkDescriptorSetLayout, SetLayout> SetLayouts = {};
  std::map<VkPipelineLayout, Layout> Layouts = {};
  std::vector<VkPipelineLayout> Extended = {};
  std::map<VkPipeline, Pipeline> Pipelines = {};
  std::map<VkCommandBuffer, Recording> Recordings = {};
};

/// A device's objects share the loader's table, their first word, with it.
/// Never destroyed: a program may call Vulkan while it exits.
class Devices {
public:
  static std::unique_ptr<Watched> &of(void *Handle) {
    static auto &All = *new Devices;
    const std::scoped_lock Held(All.Lock);
    return All.ByTable[*static_cast<void **>(Handle)];
  }

private:
  std::mutex Lock;
  std::map<void *, std::unique_ptr<Watched>> ByTable;
};

/// Holds a device's lock for a hook.
struct Held {
  explicit Held(void *Handle) : On(*Devices::of(Handle)), Lock(On.Lock) {}

  Watched &On;
  std::unique_lock<std::recursive_mutex> Lock;
};

} // namespace

/// What comes after the hook for a command.
#define NEXT(Name) reinterpret_cast<PFN_##Name>(On.Next.find(#Name)->second)

void watchShaders(VkDevice Device, PFN_vkGetDeviceProcAddr Lookup,
                  const VkPhysicalDeviceLimits &Limits,
                  const VkPhysicalDeviceMemoryProperties &Memory) {
  Devices::of(Device) = nullptr;
  if (!isOn())
    return;
  auto Made = std::make_unique<Watched>();
  static_cast<Driver &>(*Made) = {Device, Lookup, Memory};
  Made->MaxSets = Limits.maxBoundDescriptorSets;
  const VkDescriptorSetLayoutBinding Slot{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                          1, VK_SHADER_STAGE_COMPUTE_BIT};
  const VkDescriptorSetLayoutCreateInfo Info{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 1,
      &Slot};
  if (BELOW(*Made, vkCreateDescriptorSetLayout)(Device, &Info, nullptr,
                                                &Made->LogLayout) == VK_SUCCESS)
    Devices::of(Device) = std::move(Made);
}

static void VKAPI_CALL destroyDevice(VkDevice Device,
                                     const VkAllocationCallbacks *Memory) {
  if (!Device)
    return;
  const std::unique_ptr<Watched> Last = std::move(Devices::of(Device));
  Watched &On = *Last;
  On.Recordings.clear();
  for (VkPipelineLayout One : On.Extended)
    BELOW(On, vkDestroyPipelineLayout)(Device, One, nullptr);
  BELOW(On, vkDestroyDescriptorSetLayout)(Device, On.LogLayout, nullptr);
  NEXT(vkDestroyDevice)(Device, Memory);
}

static VkResult VKAPI_CALL createModule(VkDevice Device,
                                        const VkShaderModuleCreateInfo *Info,
                                        const VkAllocationCallbacks *Memory,
                                        VkShaderModule *Made) {
  const auto &[On, Lock] = Held(Device);
  const VkResult Result =
      NEXT(vkCreateShaderModule)(Device, Info, Memory, Made);
  const std::span Words(Info->pCode, Info->codeSize / sizeof(uint32_t));
  if (Result == VK_SUCCESS)
    On.Modules[*Made].assign(Words.begin(), Words.end());
  return Result;
}

static VkResult VKAPI_CALL createSetLayout(
    VkDevice Device, const VkDescriptorSetLayoutCreateInfo *Info,
    const VkAllocationCallbacks *Memory, VkDescriptorSetLayout *Made) {
  const auto &[On, Lock] = Held(Device);
  const VkResult Result =
      NEXT(vkCreateDescriptorSetLayout)(Device, Info, Memory, Made);
  if (Result == VK_SUCCESS)
    On.SetLayouts[*Made].assign(Info->pBindings,
                                Info->pBindings + Info->bindingCount);
  return Result;
}

static VkResult VKAPI_CALL createLayout(VkDevice Device,
                                        const VkPipelineLayoutCreateInfo *Info,
                                        const VkAllocationCallbacks *Memory,
                                        VkPipelineLayout *Made) {
  const auto &[On, Lock] = Held(Device);
  const VkResult Result =
      NEXT(vkCreatePipelineLayout)(Device, Info, Memory, Made);
  if (Result != VK_SUCCESS)
    return Result;
  Layout &Known = On.Layouts[*Made] = {};
  Known.Ranges.assign(Info->pPushConstantRanges,
                      Info->pPushConstantRanges + Info->pushConstantRangeCount);
  std::vector Sets(Info->pSetLayouts, Info->pSetLayouts + Info->setLayoutCount);
  for (VkDescriptorSetLayout One : Sets)
    Known.Sets.push_back(On.SetLayouts[One]);
  Sets.push_back(On.LogLayout);
  VkPipelineLayoutCreateInfo Longer = *Info;
  Longer.setLayoutCount = Sets.size();
  Longer.pSetLayouts = Sets.data();
  if (Sets.size() <= On.MaxSets &&
      BELOW(On, vkCreatePipelineLayout)(Device, &Longer, nullptr,
                                        &Known.Extended) == VK_SUCCESS)
    On.Extended.push_back(Known.Extended);
  return Result;
}

/// Changes \p Info to name a new module, and returns that one's sites.
static DispatchLog::Sites instrumentFor(Watched &On,
                                        VkComputePipelineCreateInfo &Info) {
  const Layout &Given = On.Layouts[Info.layout];
  try {
    const spirv::Module Of(On.Modules[Info.stage.module]);
    checkLayout(Given, spirv::Interface(Of));
    if (!Given.Extended)
      throw std::runtime_error("its layout leaves no descriptor set free");
    auto [Code, Sites] = instrument::instrument(Of, Given.Sets.size(), 0);
    const VkShaderModuleCreateInfo Module{
        VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
        std::span(Code).size_bytes(), Code.data()};
    VkShaderModule Made;
    if (BELOW(On, vkCreateShaderModule)(On.Device, &Module, nullptr, &Made) !=
        VK_SUCCESS)
      throw std::runtime_error("the driver refuses it once it is instrumented");
    Info.stage.module = Made;
    Info.layout = Given.Extended;
    return std::make_shared<std::vector<instrument::Site>>(std::move(Sites));
  } catch (const std::exception &Error) {
    trace::record(trace::Event::Unwatched, trace::captureStack(), {}, {},
                  Error.what());
    return nullptr;
  }
}

static VkResult VKAPI_CALL
createPipelines(VkDevice Device, VkPipelineCache Cache, uint32_t Count,
                const VkComputePipelineCreateInfo *Given,
                const VkAllocationCallbacks *Memory, VkPipeline *Made) {
  const auto &[On, Lock] = Held(Device);
  std::vector Infos(Given, Given + Count);
  std::vector<DispatchLog::Sites> Sites(Count);
  for (uint32_t At = 0; At < Count && isOn(); ++At)
    Sites[At] = instrumentFor(On, Infos[At]);
  const VkResult Result = NEXT(vkCreateComputePipelines)(
      Device, Cache, Count, Infos.data(), Memory, Made);
  for (uint32_t At = 0; At < Count; ++At) {
    On.Pipelines[Made[At]] = {
        Made[At] ? Sites[At] : nullptr, Infos[At].layout,
        uint32_t(On.Layouts[Given[At].layout].Sets.size())};
    if (Sites[At])
      BELOW(On, vkDestroyShaderModule)(Device, Infos[At].stage.module, nullptr);
  }
  return Result;
}

static VkResult VKAPI_CALL begin(VkCommandBuffer Commands,
                                 const VkCommandBufferBeginInfo *Info) {
  const auto &[On, Lock] = Held(Commands);
  On.Recordings.erase(Commands);
  return NEXT(vkBeginCommandBuffer)(Commands, Info);
}

static void VKAPI_CALL bindPipeline(VkCommandBuffer Commands,
                                    VkPipelineBindPoint Point, VkPipeline One) {
  const auto &[On, Lock] = Held(Commands);
  if (Point == VK_PIPELINE_BIND_POINT_COMPUTE)
    On.Recordings[Commands].Bound = One;
  NEXT(vkCmdBindPipeline)(Commands, Point, One);
}

static void VKAPI_CALL execute(VkCommandBuffer Commands, uint32_t Count,
                               const VkCommandBuffer *Secondary) {
  const auto &[On, Lock] = Held(Commands);
  std::vector<VkCommandBuffer> &All = On.Recordings[Commands].Secondary;
  All.insert(All.end(), Secondary, Secondary + Count);
  NEXT(vkCmdExecuteCommands)(Commands, Count, Secondary);
}

/// \p Name is a lambda that gives the command's.
template <class Name, class... Arguments>
static auto dispatchHook(Name /*Of*/,
                         void(VKAPI_PTR * /*Like*/)(VkCommandBuffer,
                                                    Arguments...)) {
  return +[](VkCommandBuffer Commands, Arguments... Passed) {
    const auto &[On, Lock] = Held(Commands);
    const auto Next = reinterpret_cast<void (*)(VkCommandBuffer, Arguments...)>(
        On.Next.find(Name()())->second);
    Recording &Into = On.Recordings[Commands];
    Pipeline &Bound = On.Pipelines[Into.Bound];
    if (!Bound.Sites)
      return Next(Commands, Passed...);
    VkDescriptorSet Set =
        Into.Logs
            .emplace_back(On, Bound.Sites,
                          Bound.Dispatches++ < DetailedDispatches)
            .set();
    if (!Set) {
      Into.Logs.pop_back();
      return trace::record(
          trace::Event::Unwatched, trace::captureStack(), {}, {},
          "there was no memory for its log, and it was skipped");
    }
    BELOW(On, vkCmdBindDescriptorSets)(Commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                                       Bound.Extended, Bound.LogSet, 1, &Set, 0,
                                       nullptr);
    Next(Commands, Passed...);
    const VkMemoryBarrier Written{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                  VK_ACCESS_SHADER_WRITE_BIT,
                                  VK_ACCESS_HOST_READ_BIT};
    BELOW(On, vkCmdPipelineBarrier)(
        Commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
        VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &Written, 0, nullptr, 0, nullptr);
  };
}

static void collectLogs(Watched &On, VkCommandBuffer Commands,
                        std::vector<DispatchLog *> &Logs) {
  for (DispatchLog &One : On.Recordings[Commands].Logs)
    Logs.push_back(&One);
  for (VkCommandBuffer Inner : On.Recordings[Commands].Secondary)
    collectLogs(On, Inner, Logs);
}

static bool waitFor(Watched &On, VkQueue Queue) {
  const VkFenceCreateInfo Info{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  VkFence Done;
  if (BELOW(On, vkCreateFence)(On.Device, &Info, nullptr, &Done) !=
          VK_SUCCESS ||
      BELOW(On, vkQueueSubmit)(Queue, 0, nullptr, Done) != VK_SUCCESS ||
      BELOW(On, vkWaitForFences)(On.Device, 1, &Done, VK_TRUE,
                                 PatienceInNanoseconds) != VK_SUCCESS)
    return false;
  BELOW(On, vkDestroyFence)(On.Device, Done, nullptr);
  return true;
}

template <class Name, class Info>
static auto submitHook(Name /*Of*/,
                       VkResult(VKAPI_PTR * /*Like*/)(VkQueue, uint32_t,
                                                      const Info *, VkFence)) {
  return +[](VkQueue Queue, uint32_t Count, const Info *Given, VkFence Fence) {
    auto [On, Lock] = Held(Queue);
    std::vector<DispatchLog *> Logs;
    for (const Info &One : std::span(Given, Count))
      if constexpr (std::is_same_v<Info, VkSubmitInfo>)
        for (VkCommandBuffer Each :
             std::span(One.pCommandBuffers, One.commandBufferCount))
          collectLogs(On, Each, Logs);
      else
        for (const VkCommandBufferSubmitInfo &Each :
             std::span(One.pCommandBufferInfos, One.commandBufferInfoCount))
          collectLogs(On, Each.commandBuffer, Logs);
    const VkResult Result = reinterpret_cast<VkResult (*)(
        VkQueue, uint32_t, const Info *, VkFence)>(
        On.Next.find(Name()())->second)(Queue, Count, Given, Fence);
    if (Result != VK_SUCCESS || Logs.empty())
      return Result;
    if (waitFor(On, Queue))
      std::ranges::for_each(Logs, &DispatchLog::drain);
    else
      trace::record(trace::Event::Unwatched, trace::captureStack(), {}, {},
                    "its submission did not finish in time");
    return Result;
  };
}

PFN_vkVoidFunction withShaderWatch(VkDevice Device, std::string_view Name,
                                   PFN_vkVoidFunction Next) {
  if (!Next || !Devices::of(Device))
    return Next;
  const auto &[On, Lock] = Held(Device);
#define HOOK(Command, Function)                                                \
  if (Name == #Command) {                                                      \
    On.Next[#Command] = Next;                                                  \
    return reinterpret_cast<PFN_vkVoidFunction>(PFN_##Command{Function});      \
  }
#define HOOK_WITH(Command, Maker)                                              \
  HOOK(Command, Maker([] { return #Command; }, PFN_##Command()))
  HOOK(vkDestroyDevice, destroyDevice)
  HOOK(vkCreateShaderModule, createModule)
  HOOK(vkCreateDescriptorSetLayout, createSetLayout)
  HOOK(vkCreatePipelineLayout, createLayout)
  HOOK(vkCreateComputePipelines, createPipelines)
  HOOK(vkBeginCommandBuffer, begin)
  HOOK(vkCmdBindPipeline, bindPipeline)
  HOOK(vkCmdExecuteCommands, execute)
  HOOK_WITH(vkCmdDispatch, dispatchHook)
  HOOK_WITH(vkCmdDispatchBase, dispatchHook)
  HOOK_WITH(vkCmdDispatchBaseKHR, dispatchHook)
  HOOK_WITH(vkCmdDispatchIndirect, dispatchHook)
  HOOK_WITH(vkQueueSubmit, submitHook)
  HOOK_WITH(vkQueueSubmit2, submitHook)
  HOOK_WITH(vkQueueSubmit2KHR, submitHook)
  return Next;
}

} // namespace backend_tidy::layer

void backend_tidy::shim::instrumentShaders(bool Instrument) {
  layer::isOn() = Instrument;
}
