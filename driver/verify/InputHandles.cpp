// Makes real Vulkan and VMA handles.
#include "checks/models/Traits.h"
#include "driver/verify/InputWriter.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace backend_tidy::verify {

/// Code that calls through volk or Vulkan-Hpp's dispatcher loads them first.
constexpr std::array<StringLiteral, 8> LoadCommands{
    "#ifdef VOLK_HEADER_VERSION",
    "volkInitialize();",
    "volkLoadInstance((VkInstance)witnessHandle(\"VkInstance\"));",
    "#endif",
    "#if VULKAN_HPP_DISPATCH_LOADER_DYNAMIC",
    "VULKAN_HPP_DEFAULT_DISPATCHER.init((PFN_vkGetInstanceProcAddr)"
    "witnessCommand(\"vkGetInstanceProcAddr\"));",
    "VULKAN_HPP_DEFAULT_DISPATCHER.init(vk::Instance((VkInstance)"
    "witnessHandle(\"VkInstance\")));",
    "#endif"};

/// `VkDevice` for that type and for `vk::Device`.
static std::string handleName(const CxxType &Ty) {
  StringRef Name = Ty.Name;
  if (Ty.Kind == CxxType::Handle)
    return Ty.Name;
  return Name.consume_front("vk::") &&
                 model::hasTrait("Vk" + Name.str(), model::Trait::DeviceHandle)
             ? "Vk" + Name.str()
             : "";
}

bool InputWriter::isHandle(const CxxType &Ty) {
  return !handleName(Ty).empty();
}

std::string InputWriter::makeHandle(StringRef Name) {
  if (const Code Own = fromFixture(
          [&](const CxxType &Offered) { return handleName(Offered) == Name; }))
    return formatv("({0}){1}", Name, *Own);
  if (!model::hasTrait(Name, model::Trait::DeviceHandle) &&
      !model::hasTrait(Name, model::Trait::ResourceHandle))
    return "0";
  if (Holds.LoadsCommands && Scope.Shared.try_emplace("commands").second)
    for (const StringRef Line : LoadCommands)
      add(Line);
  return Name == "VmaAllocator"
             ? makeAllocator()
             : formatv("({0})witnessHandle(\"{0}\")", Name).str();
}

std::string InputWriter::makeAllocator() {
  if (const auto Made = Scope.Shared.find("VmaAllocator");
      Made != Scope.Shared.end())
    return Made->second;
  // The unit may only have declared the handle.
  if (Holds.VmaHeader.empty())
    return "0";
  const char *Zero = Holds.IsCxx ? "{}" : " = {0}";
  const std::string Commands =
      declare("VmaVulkanFunctions", "vma_commands", Zero);
  for (const std::string &Name : Holds.VmaCommands)
    add(formatv("{0}.{1} = (__typeof__({0}.{1}))witnessCommand(\"{1}\");",
                Commands, Name));
  const std::string Info = declare("VmaAllocatorCreateInfo", "vma_info", Zero);
  if (Holds.VmaTakesInstance)
    add(Info + ".instance = " + makeHandle("VkInstance") + ";");
  add(Info + ".physicalDevice = " + makeHandle("VkPhysicalDevice") + ";");
  add(Info + ".device = " + makeHandle("VkDevice") + ";");
  add(Info + ".pVulkanFunctions = &" + Commands + ";");
  const std::string Made = declare("VmaAllocator", "vma", " = 0");
  add("vmaCreateAllocator(&" + Info + ", &" + Made + ");");
  return Scope.Shared["VmaAllocator"] = Made;
}

void InputWriter::fillIfNull(const std::string &Place, const CxxType &Ty) {
  if (const std::string Name = handleName(Ty);
      model::hasTrait(Name, model::Trait::DeviceHandle))
    add("if (!" + Place + ") " + Place + " = " + makeHandle(Name) + ";");
}

} // namespace backend_tidy::verify
