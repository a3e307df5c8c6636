# What Vulkan must not be given a zero for. A .backend-tidy.yaml can add to both
# lists.

structures:
  - names: [VkBufferCreateInfo, vk::BufferCreateInfo]
    nonzero:
      - {field: size, label: buffer size, vuid: VUID-VkBufferCreateInfo-size-00912}
  - names: [VkImageCreateInfo, vk::ImageCreateInfo]
    nonzero:
      - {field: extent.width, label: image width, vuid: VUID-VkImageCreateInfo-extent-00944}
      - {field: extent.height, label: image height, vuid: VUID-VkImageCreateInfo-extent-00945}
      - {field: extent.depth, label: image depth, vuid: VUID-VkImageCreateInfo-extent-00946}
      - {field: mipLevels, label: the number of mip levels, vuid: VUID-VkImageCreateInfo-mipLevels-00947}
      - {field: arrayLayers, label: the number of array layers, vuid: VUID-VkImageCreateInfo-arrayLayers-00948}
  - names: [VkMemoryAllocateInfo, vk::MemoryAllocateInfo]
    nonzero:
      - {field: allocationSize, label: allocation size, vuid: VUID-VkMemoryAllocateInfo-allocationSize-00638}
    # Imported memory has a size already, as has memory that is exported as an
    # Android hardware buffer.
    unless-chained:
      - 1000057000  # VkImportMemoryWin32HandleInfoNV
      - 1000073000  # VkImportMemoryWin32HandleInfoKHR
      - 1000074000  # VkImportMemoryFdInfoKHR
      - 1000129003  # VkImportAndroidHardwareBufferInfoANDROID
      - 1000178000  # VkImportMemoryHostPointerInfoEXT
      - 1000311005  # VkImportMetalBufferInfoEXT
      - 1000364000  # VkImportMemoryZirconHandleInfoFUCHSIA
      - 1000366001  # VkImportMemoryBufferCollectionFUCHSIA
  - names: [VkMemoryRequirements, vk::MemoryRequirements]
    nonzero:
      - {field: size, label: allocation size, vuid: VUID-VkMemoryAllocateInfo-allocationSize-00638}

# `argument: structure` stands for whichever argument is one of the structures.
# A call through a pointer of the type PFN_name counts as a call of `name`.
sinks:
  - function: vk{CreateBuffer,CreateImage,AllocateMemory}
    argument: structure
  - function: vk::Device::{createBuffer,createImage,allocateMemory}{,Unique}
    argument: structure
  - function: vk::raii::Device::{createBuffer,createImage,allocateMemory}
    argument: structure
  - function: vk::raii::{Buffer::Buffer,Image::Image,DeviceMemory::DeviceMemory}
    argument: structure
  - function: vmaCreate{,Aliasing,Dedicated}{Buffer,Image}{,2}
    argument: structure
  - function: vmaCreateBufferWithAlignment
    argument: structure
  - function: vmaAllocate{Memory,MemoryPages,DedicatedMemory}
    argument: structure
  - function: vma::Allocator::{createBuffer,createImage,allocateMemory}*
    argument: structure

# Copies of these libraries in a project's tree are not its code.
exclude:
  - "**/vulkan/vulkan*.{h,hpp}"
  - vulkan.hpp
  - vk_mem_alloc*.{h,hpp}
  - volk.{h,c}
