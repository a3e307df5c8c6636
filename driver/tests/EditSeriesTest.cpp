// After any edits, every way to run must report what a run from nothing does.
#include "driver/tests/Project.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <filesystem>
#include <random>
#include <set>

using namespace llvm;
namespace fs = std::filesystem;

namespace backend_tidy::tests {
namespace {

/// A file, and the texts that it switches between.
struct Choice {
  std::string Name;
  Strings Texts;
};

Choice headerChoice() {
  const auto With = [](StringRef Guard, StringRef Size) {
    return formatv(
               "#pragma once\nusing size_t = unsigned long;\n"
               "#ifndef MARGIN\n#define MARGIN 0\n#endif\n"
               "struct Mesh {{ size_t count; };\nvoid sink(size_t);\n"
               "void reserve(size_t);\nvoid pass0(size_t);\n"
               "inline void inside(size_t n) {{ {0} sink(n); }\n"
               "class Buffer {{ size_t n; public: Buffer(size_t n) : n({1}) "
               "{{} void upload(); };\nsize_t length(const Mesh &);\n//{2}\n",
               Guard, Size, std::string(500'000, '.'))
        .str();
  };
  return {"pool.h",
          {With("", "n"), With("if (n)", "n"), With("", "n + MARGIN"),
           "\n" + With("", "n + 1")}};
}

std::vector<Choice> choices() {
  const std::string Head = "#include \"pool.h\"\n";
  std::vector<Choice> All{
      headerChoice(),
      {"compile_flags.txt", {"", "-DMARGIN=4\n", "-DUNUSED\n"}},
      {".backend-tidy.yaml",
       {"sinks: [{function: sink, argument: 0}]\nsources: [length]\n",
        "sinks: [{function: sink, argument: 0}]\nsources: [length, "
        "Mesh::count]\n"}},
      {"pool.cpp",
       {Head + "void reserve(size_t n) { sink(n + MARGIN); }\n"
               "void Buffer::upload() { sink(n); }\n",
        Head + "void reserve(size_t n) { if (n) sink(n); }\n"
               "void Buffer::upload() { reserve(n); sink(n); }\n",
        Head +
            "\nvoid reserve(size_t n) { if (n > 9) pass0(n / 16); sink(n); }\n"
            "void Buffer::upload() { if (n) sink(n); }\n"}}};
  for (unsigned File = 0; File < 4; ++File) {
    Choice &Added = All.emplace_back("op" + utostr(File) + ".cpp");
    for (const StringRef Opening : {"", "#define MARGIN 8\n", "\n\n"})
      for (const StringRef Body :
           {"reserve(length(m));", "if (length(m)) reserve(length(m));",
            "inside(m.count);", "pass0(length(m));", "new Buffer(length(m));",
            "new Buffer(4);", "missing();"})
        Added.Texts.push_back(
            formatv("{0}{1}void pass{2}(size_t n) {{ reserve(n); }\n"
                    "void op{2}(const Mesh &m) {{ {3} }\n",
                    Opening, Head, File, Body));
  }
  return All;
}

class EditSeries : public testing::TestWithParam<unsigned> {};

TEST_P(EditSeries, LeavesNoTraceInTheFindings) {
  const Project P;
  std::mt19937 Random(GetParam());
  const std::vector<Choice> All = choices();
  const auto Change = [&](const Choice &File) {
    P.write(File.Name, File.Texts[Random() % File.Texts.size()]);
  };
  const auto Report = [&](Strings Arguments) {
    Arguments.emplace_back("--format=json");
    return P.check(Arguments).Out;
  };
  for_each(All, Change);
  std::set<std::string> Different;
  for (unsigned Edit = 0; Edit < 20; ++Edit) {
    Change(All[Random() % All.size()]);
    const std::string Expected = Report({"--no-cache", "-j1"});
    Different.insert(Expected);
    ASSERT_EQ(Report({}), Expected) << "after edit " << Edit;
    ASSERT_EQ(Report({}), Expected) << "again after edit " << Edit;
  }
  EXPECT_GT(Different.size(), 5U);

  for (const std::string Number : {"1", "2", "3"}) {
    const std::string Own = P.path("../shard" + Number);
    EXPECT_EQ(P.check({"--shard", Number + "/3", "--cache-dir", Own}).Status,
              0);
    fs::copy(Own, P.path("../merged"),
             fs::copy_options::recursive |
                 fs::copy_options::overwrite_existing);
  }
  const auto Count = [&] {
    return std::distance(fs::directory_iterator(P.path("../merged/entries")),
                         {});
  };
  const ptrdiff_t Before = Count();
  EXPECT_EQ(Report({"--cache-dir=../merged"}), Report({"--no-cache"}));
  // The list of files, the searches and the results; no file is parsed.
  EXPECT_EQ(Count(), Before + 3);
}

INSTANTIATE_TEST_SUITE_P(Seed, EditSeries, testing::Range(0U, 6U));

} // namespace
} // namespace backend_tidy::tests
