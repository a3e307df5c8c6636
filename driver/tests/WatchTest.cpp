// `verify --run`: the user's own tests under the layer.
#include "driver/tests/Project.h"

using namespace llvm;
using testing::ElementsAre;
using testing::HasSubstr;

namespace backend_tidy::tests {
namespace {

constexpr StringLiteral Backend = R"(#include "create.h"
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>
#include <unistd.h>
using Floats = std::vector<float>;
static VkDevice device;
void upload(const Floats &data) { CREATE(device, data.size()); }
void stage(const Floats &data) { CREATE(device, data.size()); }
void unused(const Floats &data) { CREATE(device, data.size()); }
__attribute__((noinline)) void sized(int bytes) { CREATE(device, bytes); }
__attribute__((noinline)) void last(VkBufferCreateInfo *info, VkBuffer *out) { vkCreateBuffer(device, info, 0, out); }
)";

constexpr StringLiteral OpenDevice = R"(
int main(int, char **argv) {
  VkInstanceCreateInfo instance_info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
  VkInstance instance;
  VkPhysicalDevice gpu;
  uint32_t count = 1;
  if (vkCreateInstance(&instance_info, 0, &instance) < 0 || vkEnumeratePhysicalDevices(instance, &count, &gpu) < 0) return 9;
  const float priority = 1;
  VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, 0, 0, 0, 1, &priority};
  VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, 0, 0, 1, &queue};
  vkCreateDevice(gpu, &info, 0, &device);
#include "body.inc"
}
)";

class Watch : public testing::Test {
protected:
  /// The analysis sees the backend, and not the test that uses it.
  void build(StringRef Body, const Strings &Flags = {"-O0", "-g"}) const {
    P.copy(SOURCE_FOLDER "/testdata/verify/create.h");
    P.write("backend.cpp", Backend);
    P.write("body.inc", Body + "\n");
    P.write("test.inc", "#include \"backend.cpp\"" + OpenDevice);
    Strings Command{"g++", "-xc++", "test.inc", "-o", "test", "-lvulkan"};
    append_range(Command, Flags);
    const Outcome Built = P.execute(Command);
    ASSERT_EQ(Built.Status, 0) << Built.Err;
  }

  Project P;
};

TEST_F(Watch, JoinsCallsToFindingsByTheirSite) {
  build("puts(\"the test's own words\"); upload({1}); upload({}); stage({1, "
        "2});");
  const Outcome Result = P.verify({"--run", "./test"});
  EXPECT_EQ(Result.Status, 1);
  EXPECT_THAT(Result.verdicts(), ElementsAre("backend.cpp:9 confirmed",
                                             "backend.cpp:10 not-reproduced",
                                             "backend.cpp:11 not-run"));
  EXPECT_THAT(Result.evidence("observed", 1), HasSubstr("size = 2"));
  EXPECT_THAT(Result.evidence("observed", 2),
              HasSubstr("did not reach this line"));
  EXPECT_THAT(Result.Err, HasSubstr("the test's own words"));
}

TEST_F(Watch, KeepsTheTraceOfACrashAndShowsTheCrash) {
  build("upload({}); abort();");
  const Outcome Result = P.verify({"--run", "ulimit -c 0; exec ./test"});
  EXPECT_EQ(Result.verdicts().front(), "backend.cpp:9 confirmed");
  EXPECT_THAT(Result.Err,
              HasSubstr("the command given with --run crashed (Aborted)"));
  EXPECT_EQ(Result.json().getArray("incomplete")->size(), 1U);
}

TEST_F(Watch, DoesNotPassWhenOnlyTheCommandFails) {
  P.write("a.cpp", "int fine;\n");
  EXPECT_EQ(P.verify({"--run", "true"}).Status, 0);
  const Outcome Result = P.verify({"--run", "exit 7"});
  EXPECT_EQ(Result.Status, 2);
  EXPECT_THAT(Result.Err, HasSubstr("exited with status 7"));
}

TEST_F(Watch, SeesThreadsForksAndLongRuns) {
  build("std::thread other([] { for (int i = 0; i < 40000; ++i) stage({1}); });"
        "for (int i = 0; i < 40000; ++i) upload({1}); other.join(); stage({});"
        "if (fork() == 0) { upload({}); _exit(0); } sleep(1);");
  EXPECT_THAT(P.verify({"--run", "cd / && " + P.path("test")}).verdicts(),
              ElementsAre("backend.cpp:9 confirmed", "backend.cpp:10 confirmed",
                          "backend.cpp:11 not-run"));
}

TEST_F(Watch, ReportsAViolationThatNoFindingExplains) {
  build("for (int i = 0; i < 3; ++i) sized(0);\nsized(0);");
  const Outcome Result = P.verify({"--run", "./test", "--fail-only-confirmed"});
  EXPECT_EQ(Result.Status, 1);
  EXPECT_THAT(Result.verdicts(), ElementsAre(testing::_, testing::_, testing::_,
                                             "backend.cpp:12 confirmed"));
  EXPECT_THAT(Result.Out, HasSubstr("called from 'main'"));

  P.edit("backend.cpp", "CREATE(device, bytes); }",
         "CREATE(device, bytes); } // NOLINT");
  EXPECT_EQ(P.verify({"--run", "./test", "--fail-only-confirmed"}).Status, 0);
}

TEST_F(Watch, GivesAnUnforeseenViolationItsRule) {
  build("void *mapped; vkMapMemory(device, 0, 0, 0, 0, &mapped);");
  EXPECT_THAT(P.run({"verify", "--run", "BACKEND_TIDY_REFUSE=1 ./test"})
                  .places(/*WithRule=*/true),
              testing::IsSupersetOf({"body.inc:1 vulkan-null-resource",
                                     "body.inc:1 vulkan-zero-size-range"}));
}

TEST_F(Watch, NamesTheFlagsThatAStackWithoutLinesNeeds) {
  build("upload({});", {"-O2"});
  const Outcome Result = P.run({"verify", "--run", "./test"});
  EXPECT_THAT(Result.Out,
              testing::ContainsRegex(
                  "\ntest: warning: at run time, vkCreateBuffer .* -O0 -g"));
  EXPECT_THAT(Result.Out, HasSubstr("backend.cpp:9:35: note: not-run: the "
                                    "command's stacks have no line"));
}

TEST_F(Watch, WarnsThatATailCallHidesTheLine) {
  build("VkBufferCreateInfo zero{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO}; "
        "VkBuffer out; last(&zero, &out);",
        {"-O2", "-g"});
  EXPECT_THAT(P.run({"verify", "--run", "./test"}).Out,
              testing::ContainsRegex(
                  "body.inc:1:[0-9]+: warning: .*-fno-optimize-sibling-calls"));
}

TEST_F(Watch, NamesThePackageWhenTheCommandFindsNoDevice) {
  build("upload({});");
  EXPECT_THAT(
      P.verify({"--run", "VK_ICD_FILENAMES=none ./test"}).evidence("observed"),
      HasSubstr("mesa-vulkan-drivers"));
}

} // namespace
} // namespace backend_tidy::tests
