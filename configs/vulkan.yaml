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
      - {field: allocationSize, label: allocation size, vuid: VUID-VkMemoryAllocateInfo-allocationSize-00638}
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
      - {field: size, label: allocation size, vuid: VUID-VkMemoryAllocateInfo-allocationSize-00638}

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

# Sizes and handles that other commands need. They are found by position in the
# C API, and by name in Vulkan-Hpp.
#
# field                    a parameter, or a path from one; an array's brackets
#                          hold its count, a sibling or a number
# descriptor-types         the last array is read only for these VkDescriptorTypes
# unless-null-descriptors  the feature nullDescriptor allows a null here
commands:
  - names: [vkCmdCopyBuffer]
    parameters: [commandBuffer, srcBuffer, dstBuffer, regionCount, pRegions]
    nonzero:
      - {field: "pRegions[regionCount].size", label: copy size, vuid: VUID-VkBufferCopy-size-01988}
      - {field: regionCount,
         label: the number of regions, vuid: VUID-vkCmdCopyBuffer-regionCount-arraylength}
    nonnull:
      - {field: srcBuffer, label: source buffer, vuid: VUID-vkCmdCopyBuffer-srcBuffer-parameter}
      - {field: dstBuffer, label: target buffer, vuid: VUID-vkCmdCopyBuffer-dstBuffer-parameter}
  - names: [vkCmdCopyBuffer2, vkCmdCopyBuffer2KHR]
    parameters: [commandBuffer, pCopyBufferInfo]
    nonzero:
      - {field: "pCopyBufferInfo[1].pRegions[regionCount].size",
         label: copy size, vuid: VUID-VkBufferCopy2-size-01988}
      - {field: "pCopyBufferInfo[1].regionCount",
         label: the number of regions, vuid: VUID-VkCopyBufferInfo2-regionCount-arraylength}
    nonnull:
      - {field: "pCopyBufferInfo[1].srcBuffer",
         label: source buffer, vuid: VUID-VkCopyBufferInfo2-srcBuffer-parameter}
      - {field: "pCopyBufferInfo[1].dstBuffer",
         label: target buffer, vuid: VUID-VkCopyBufferInfo2-dstBuffer-parameter}
  - names: [vkCmdCopyBufferToImage]
    parameters: [commandBuffer, srcBuffer, dstImage, dstImageLayout, regionCount, pRegions]
    nonzero:
      - {field: "pRegions[regionCount].imageExtent.width",
         label: copy width, vuid: VUID-VkBufferImageCopy-imageExtent-06659}
      - {field: "pRegions[regionCount].imageExtent.height",
         label: copy height, vuid: VUID-VkBufferImageCopy-imageExtent-06660}
      - {field: "pRegions[regionCount].imageExtent.depth",
         label: copy depth, vuid: VUID-VkBufferImageCopy-imageExtent-06661}
      - {field: "pRegions[regionCount].imageSubresource.layerCount",
         label: the number of layers, vuid: VUID-VkImageSubresourceLayers-layerCount-01700}
      - {field: regionCount,
         label: the number of regions, vuid: VUID-vkCmdCopyBufferToImage-regionCount-arraylength}
    nonnull:
      - {field: srcBuffer,
         label: source buffer, vuid: VUID-vkCmdCopyBufferToImage-srcBuffer-parameter}
      - {field: dstImage, label: target image, vuid: VUID-vkCmdCopyBufferToImage-dstImage-parameter}
  - names: [vkCmdCopyImageToBuffer]
    parameters: [commandBuffer, srcImage, srcImageLayout, dstBuffer, regionCount, pRegions]
    nonzero:
      - {field: "pRegions[regionCount].imageExtent.width",
         label: copy width, vuid: VUID-VkBufferImageCopy-imageExtent-06659}
      - {field: "pRegions[regionCount].imageExtent.height",
         label: copy height, vuid: VUID-VkBufferImageCopy-imageExtent-06660}
      - {field: "pRegions[regionCount].imageExtent.depth",
         label: copy depth, vuid: VUID-VkBufferImageCopy-imageExtent-06661}
      - {field: "pRegions[regionCount].imageSubresource.layerCount",
         label: the number of layers, vuid: VUID-VkImageSubresourceLayers-layerCount-01700}
      - {field: regionCount,
         label: the number of regions, vuid: VUID-vkCmdCopyImageToBuffer-regionCount-arraylength}
    nonnull:
      - {field: srcImage, label: source image, vuid: VUID-vkCmdCopyImageToBuffer-srcImage-parameter}
      - {field: dstBuffer,
         label: target buffer, vuid: VUID-vkCmdCopyImageToBuffer-dstBuffer-parameter}
  - names: [vkCmdCopyImage]
    parameters: [commandBuffer, srcImage, srcImageLayout, dstImage, dstImageLayout, regionCount, pRegions]
    nonzero:
      - {field: "pRegions[regionCount].extent.width",
         label: copy width, vuid: VUID-VkImageCopy-extent-06668}
      - {field: "pRegions[regionCount].extent.height",
         label: copy height, vuid: VUID-VkImageCopy-extent-06669}
      - {field: "pRegions[regionCount].extent.depth",
         label: copy depth, vuid: VUID-VkImageCopy-extent-06670}
      - {field: regionCount,
         label: the number of regions, vuid: VUID-vkCmdCopyImage-regionCount-arraylength}
    nonnull:
      - {field: srcImage, label: source image, vuid: VUID-vkCmdCopyImage-srcImage-parameter}
      - {field: dstImage, label: target image, vuid: VUID-vkCmdCopyImage-dstImage-parameter}
  - names: [vkCmdFillBuffer]
    parameters: [commandBuffer, dstBuffer, dstOffset, size, data]
    nonzero:
      - {field: size, label: fill size, vuid: VUID-vkCmdFillBuffer-size-00026}
    nonnull:
      - {field: dstBuffer, label: target buffer, vuid: VUID-vkCmdFillBuffer-dstBuffer-parameter}
  - names: [vkCmdUpdateBuffer]
    parameters: [commandBuffer, dstBuffer, dstOffset, dataSize, pData]
    nonzero:
      - {field: dataSize, label: update size, vuid: VUID-vkCmdUpdateBuffer-dataSize-arraylength}
    nonnull:
      - {field: dstBuffer, label: target buffer, vuid: VUID-vkCmdUpdateBuffer-dstBuffer-parameter}
  - names: [vkMapMemory]
    parameters: [device, memory, offset, size, flags, ppData]
    nonzero:
      - {field: size, label: mapped size, vuid: VUID-vkMapMemory-size-00680}
    nonnull:
      - {field: memory, label: memory, vuid: VUID-vkMapMemory-memory-parameter}
  - names: [vkBindBufferMemory]
    parameters: [device, buffer, memory, memoryOffset]
    nonnull:
      - {field: buffer, label: buffer, vuid: VUID-vkBindBufferMemory-buffer-parameter}
      - {field: memory, label: memory, vuid: VUID-vkBindBufferMemory-memory-parameter}
  - names: [vkBindImageMemory]
    parameters: [device, image, memory, memoryOffset]
    nonnull:
      - {field: image, label: image, vuid: VUID-vkBindImageMemory-image-parameter}
      - {field: memory, label: memory, vuid: VUID-vkBindImageMemory-memory-parameter}
  - names: [vkGetBufferMemoryRequirements]
    parameters: [device, buffer, pMemoryRequirements]
    nonnull:
      - {field: buffer, label: buffer, vuid: VUID-vkGetBufferMemoryRequirements-buffer-parameter}
  - names: [vkGetImageMemoryRequirements]
    parameters: [device, image, pMemoryRequirements]
    nonnull:
      - {field: image, label: image, vuid: VUID-vkGetImageMemoryRequirements-image-parameter}
  - names: [vkCmdDispatchIndirect]
    parameters: [commandBuffer, buffer, offset]
    nonnull:
      - {field: buffer, label: buffer, vuid: VUID-vkCmdDispatchIndirect-buffer-parameter}
  - names: [vkGetBufferDeviceAddress, vkGetBufferDeviceAddressKHR]
    parameters: [device, pInfo]
    nonnull:
      - {field: "pInfo[1].buffer",
         label: buffer, vuid: VUID-VkBufferDeviceAddressInfo-buffer-parameter}
  - names: [vkCreateBufferView]
    parameters: [device, pCreateInfo, pAllocator, pView]
    nonzero:
      - {field: "pCreateInfo[1].range",
         label: view range, vuid: VUID-VkBufferViewCreateInfo-range-00928}
    nonnull:
      - {field: "pCreateInfo[1].buffer",
         label: buffer, vuid: VUID-VkBufferViewCreateInfo-buffer-parameter}
  - names: [vkCreateImageView]
    parameters: [device, pCreateInfo, pAllocator, pView]
    nonnull:
      - {field: "pCreateInfo[1].image",
         label: image, vuid: VUID-VkImageViewCreateInfo-image-parameter}
  - names: [vkUpdateDescriptorSets]
    parameters: [device, descriptorWriteCount, pDescriptorWrites, descriptorCopyCount, pDescriptorCopies]
    nonzero:
      - {field: "pDescriptorWrites[descriptorWriteCount].pBufferInfo[descriptorCount].range",
         label: descriptor range, vuid: VUID-VkDescriptorBufferInfo-range-00341,
         descriptor-types: [6, 7, 8, 9]}
      - {field: "pDescriptorWrites[descriptorWriteCount].descriptorCount",
         label: the number of descriptors, vuid: VUID-VkWriteDescriptorSet-descriptorCount-arraylength}
    nonnull:
      - {field: "pDescriptorWrites[descriptorWriteCount].pBufferInfo[descriptorCount].buffer",
         label: bound buffer, vuid: VUID-VkDescriptorBufferInfo-buffer-02998,
         descriptor-types: [6, 7, 8, 9], unless-null-descriptors: true}
      - {field: "pDescriptorWrites[descriptorWriteCount].pImageInfo[descriptorCount].imageView",
         label: bound image view, vuid: VUID-VkWriteDescriptorSet-descriptorType-02997,
         descriptor-types: [1, 2, 3], unless-null-descriptors: true}
  - names: [vkCmdPushDescriptorSetKHR]
    parameters: [commandBuffer, pipelineBindPoint, layout, set, descriptorWriteCount, pDescriptorWrites]
    nonzero:
      - {field: "pDescriptorWrites[descriptorWriteCount].pBufferInfo[descriptorCount].range",
         label: descriptor range, vuid: VUID-VkDescriptorBufferInfo-range-00341,
         descriptor-types: [6, 7, 8, 9]}
      - {field: "pDescriptorWrites[descriptorWriteCount].descriptorCount",
         label: the number of descriptors, vuid: VUID-VkWriteDescriptorSet-descriptorCount-arraylength}
    nonnull:
      - {field: "pDescriptorWrites[descriptorWriteCount].pBufferInfo[descriptorCount].buffer",
         label: bound buffer, vuid: VUID-VkDescriptorBufferInfo-buffer-02998,
         descriptor-types: [6, 7, 8, 9], unless-null-descriptors: true}
      - {field: "pDescriptorWrites[descriptorWriteCount].pImageInfo[descriptorCount].imageView",
         label: bound image view, vuid: VUID-VkWriteDescriptorSet-descriptorType-02997,
         descriptor-types: [1, 2, 3], unless-null-descriptors: true}
  - names: [vkCmdPipelineBarrier]
    parameters: [commandBuffer, srcStageMask, dstStageMask, dependencyFlags,
                 memoryBarrierCount, pMemoryBarriers, bufferMemoryBarrierCount,
                 pBufferMemoryBarriers, imageMemoryBarrierCount, pImageMemoryBarriers]
    nonzero:
      - {field: "pBufferMemoryBarriers[bufferMemoryBarrierCount].size",
         label: barrier size, vuid: VUID-VkBufferMemoryBarrier-size-01188}
      - {field: "pImageMemoryBarriers[imageMemoryBarrierCount].subresourceRange.levelCount",
         label: the number of mip levels, vuid: VUID-VkImageSubresourceRange-levelCount-01720}
      - {field: "pImageMemoryBarriers[imageMemoryBarrierCount].subresourceRange.layerCount",
         label: the number of layers, vuid: VUID-VkImageSubresourceRange-layerCount-01721}
    nonnull:
      - {field: "pBufferMemoryBarriers[bufferMemoryBarrierCount].buffer",
         label: the barrier's buffer, vuid: VUID-VkBufferMemoryBarrier-buffer-parameter}
      - {field: "pImageMemoryBarriers[imageMemoryBarrierCount].image",
         label: the barrier's image, vuid: VUID-VkImageMemoryBarrier-image-parameter}
  - names: [vkCmdPipelineBarrier2, vkCmdPipelineBarrier2KHR]
    parameters: [commandBuffer, pDependencyInfo]
    nonzero:
      - {field: "pDependencyInfo[1].pBufferMemoryBarriers[bufferMemoryBarrierCount].size",
         label: barrier size, vuid: VUID-VkBufferMemoryBarrier2-size-01188}
      - {field: "pDependencyInfo[1].pImageMemoryBarriers[imageMemoryBarrierCount].subresourceRange.levelCount",
         label: the number of mip levels, vuid: VUID-VkImageSubresourceRange-levelCount-01720}
      - {field: "pDependencyInfo[1].pImageMemoryBarriers[imageMemoryBarrierCount].subresourceRange.layerCount",
         label: the number of layers, vuid: VUID-VkImageSubresourceRange-layerCount-01721}
    nonnull:
      - {field: "pDependencyInfo[1].pBufferMemoryBarriers[bufferMemoryBarrierCount].buffer",
         label: the barrier's buffer, vuid: VUID-VkBufferMemoryBarrier2-buffer-parameter}
      - {field: "pDependencyInfo[1].pImageMemoryBarriers[imageMemoryBarrierCount].image",
         label: the barrier's image, vuid: VUID-VkImageMemoryBarrier2-image-parameter}
  - names: [vkCmdPushConstants]
    parameters: [commandBuffer, layout, stageFlags, offset, size, pValues]
    nonzero:
      - {field: size, label: push constant size, vuid: VUID-vkCmdPushConstants-size-arraylength}
  - names: [vkCreatePipelineLayout]
    parameters: [device, pCreateInfo, pAllocator, pPipelineLayout]
    nonzero:
      - {field: "pCreateInfo[1].pPushConstantRanges[pushConstantRangeCount].size",
         label: push constant size, vuid: VUID-VkPushConstantRange-size-00296}
  - names: [vkCreateDescriptorPool]
    parameters: [device, pCreateInfo, pAllocator, pDescriptorPool]
    nonzero:
      - {field: "pCreateInfo[1].maxSets",
         label: the number of sets, vuid: VUID-VkDescriptorPoolCreateInfo-maxSets-00301}
      - {field: "pCreateInfo[1].pPoolSizes[poolSizeCount].descriptorCount",
         label: a pool size, vuid: VUID-VkDescriptorPoolSize-descriptorCount-00302}
  - names: [vkCreateQueryPool]
    parameters: [device, pCreateInfo, pAllocator, pQueryPool]
    nonzero:
      - {field: "pCreateInfo[1].queryCount",
         label: the number of queries, vuid: VUID-VkQueryPoolCreateInfo-queryCount-02763}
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
