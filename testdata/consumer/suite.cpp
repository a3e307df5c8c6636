#include <backend-tidy/Probe.h>
#include <backend-tidy/Shim.h>

#include <gtest/gtest.h>

namespace shim = backend_tidy::shim;

TEST(Layer, SeesAZeroSizeBuffer) {
  shim::enableLayer();
  shim::refuseInvalidCalls(true);
  const shim::Device device;

  const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO};
  VkBuffer buffer;
  EXPECT_NE(vkCreateBuffer(device.handle(), &info, nullptr, &buffer), VK_SUCCESS);
  EXPECT_EQ(shim::takeViolations().size(), 1U);
}

TEST(Probe, HasNoStorage) {
  const shim::ProbeDevice ipu(c10::kIPU);
  EXPECT_THROW(ipu.tensor({2, 3}).storage(), c10::Error);
}
