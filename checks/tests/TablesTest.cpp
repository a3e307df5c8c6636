// The small languages in which names and fields are written.
#include "checks/ir/FieldKey.h"
#include "checks/models/Traits.h"
#include "checks/support/FieldPath.h"
#include "driver/support/Files.h"

#include <gmock/gmock.h>

using namespace backend_tidy;
using model::hasTrait;
using model::Trait;
using testing::ElementsAre;
using testing::FieldsAre;

namespace {

TEST(Traits, ComeFromNamesListsAndGlobs) {
  EXPECT_TRUE(hasTrait("std::vector", Trait::OwnsElements));
  EXPECT_FALSE(hasTrait("std::span", Trait::OwnsElements));
  EXPECT_TRUE(hasTrait("permute", Trait::KeepsNumel));
  EXPECT_TRUE(hasTrait("c10::SmallVectorImpl", Trait::Sequence));
  EXPECT_TRUE(hasTrait("operator*", Trait::MayAllocate));
  EXPECT_FALSE(hasTrait("operator[]", Trait::MayAllocate));
  EXPECT_TRUE(model::hasWord("gpuCheckSize", Trait::GuardWord));
  EXPECT_EQ(model::witnessValue("VkImageType"), "VK_IMAGE_TYPE_2D");
  EXPECT_EQ(model::witnessValue("int"), "");
}

TEST(Traits, AreEachGivenToSomeName) {
  const std::string Table =
      readFile(SOURCE_FOLDER "/configs/libraries.yaml").value_or("");
  for (const std::string Spelling : {
#define TRAIT(Enumerator, Spelling) Spelling,
#include "checks/models/Traits.def"
       })
    EXPECT_THAT(Table, testing::ContainsRegex("[[ ]" + Spelling + "[],:]"));
}

TEST(FieldPath, HasAStepForEachField) {
  const auto Steps =
      parseFieldPath("pInfo[1].pRegions[regionCount].extent.width");
  EXPECT_THAT(Steps,
              ElementsAre(FieldsAre("pInfo", "1"),
                          FieldsAre("pRegions", "regionCount"),
                          FieldsAre("extent", ""), FieldsAre("width", "")));
  EXPECT_FALSE(Steps[0].isArray());
  EXPECT_TRUE(Steps[1].isArray());
  EXPECT_FALSE(isLastPointer(Steps, 0));
  EXPECT_TRUE(isLastPointer(Steps, 1));
  EXPECT_THAT(parseFieldPath(""), ElementsAre());
  EXPECT_THAT(parseFieldPath(".a["), ElementsAre(FieldsAre("a", "")));
}

TEST(FieldKey, SurvivesBeingWrittenAsText) {
  using flow::Visibility;
  for (const Visibility Access :
       {Visibility::Public, Visibility::Protected, Visibility::Private}) {
    const std::string Text =
        flow::FieldKey{"size", "gpu::Buffer", Access}.str();
    EXPECT_THAT(flow::FieldKey::parse(Text),
                FieldsAre("size", "gpu::Buffer", Access));
  }
  EXPECT_FALSE(flow::FieldKey::parse("size").hasClass());
}

} // namespace
