# What Vulkan must not be given a zero for. A .backend-tidy.yaml can add to each
# list.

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
      - {field: allocationSize, label: allocation size, vuid: VUID-VkMemoryAllocateInfo-allocationSize-07897}
    # Imported memory has a size already. The rule also knows that memory which
    # is exported as an Android hardware buffer has one.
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
      - {field: size, label: allocation size, vuid: VUID-VkMemoryAllocateInfo-allocationSize-07897}

# DLPack's tensors may be empty.
sources: [DLTensor::shape]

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

# Sizes and handles that other commands need. Vulkan's own commands are in
# vulkan-registry.def. They are found by position in the C API, and by name in
# Vulkan-Hpp.
#
# field                    a parameter, or a path from one; an array's brackets
#                          hold its count, a sibling or a number
# descriptor-types         the last array is read only for these VkDescriptorTypes
# unless-null-descriptors  the feature nullDescriptor allows a null here
commands:
  # VMA asserts these, and has no VUIDs.
  - names: [vmaMapMemory, vmaUnmapMemory, vmaGetAllocationInfo, vmaGetAllocationInfo2,
            vmaGetAllocationMemoryProperties, vmaFlushAllocation, vmaInvalidateAllocation]
    parameters: [allocator, allocation]
    nonnull:
      - {field: allocation, label: the allocation}
  - names: [vmaBindBufferMemory, vmaBindImageMemory]
    parameters: [allocator, allocation, resource]
    nonnull:
      - {field: allocation, label: the allocation}
      - {field: resource, label: the buffer or image}
  - names: [vmaCopyMemoryToAllocation]
    parameters: [allocator, pSrcHostPointer, dstAllocation]
    nonnull:
      - {field: dstAllocation, label: the allocation}
  - names: [vmaCopyAllocationToMemory]
    parameters: [allocator, srcAllocation]
    nonnull:
      - {field: srcAllocation, label: the allocation}

# Copies of these libraries in a project's tree are not its code.
exclude:
  - "**/vulkan/vulkan*.{h,hpp}"
  - vulkan.hpp
  - vk_mem_alloc*.{h,hpp}
  - volk.{h,c}
