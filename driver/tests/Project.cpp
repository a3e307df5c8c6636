#include "driver/tests/Project.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

#include <filesystem>
#include <fstream>

using namespace llvm;
namespace fs = std::filesystem;

namespace backend_tidy::tests {

json::Object Outcome::json() const {
  Expected<json::Value> Parsed = json::parse(Out);
  if (Parsed)
    return *Parsed->getAsObject();
  ADD_FAILURE() << toString(Parsed.takeError()) << '\n' << Out << Err;
  return json::Object{{"findings", json::Array()},
                      {"incomplete", json::Array()}};
}

json::Array Outcome::findings() const { return *json().getArray("findings"); }

Strings Outcome::places(bool WithRule) const {
  const Regex Warning(
      R"(^(.*/project/)?(.+:[0-9]+):[0-9]+: warning: .*\[([a-z-]+)\]$)");
  Strings Places;
  for (const StringRef Line : split(Out, '\n'))
    if (SmallVector<StringRef> Parts; Warning.match(Line, &Parts))
      Places.push_back(Parts[2].str() + (WithRule ? " " + Parts[3].str() : ""));
  return Places;
}

Strings Outcome::origins() const {
  Strings All;
  for (const json::Value &Found : findings())
    for (const json::Value &From : *Found.getAsObject()->getArray("origins"))
      All.emplace_back(*From.getAsObject()->getString("function"));
  return All;
}

/// "path:line value" for each, with the value of \p Key.
static Strings placesWith(const json::Array &Entries, StringRef Key) {
  Strings All;
  for (const json::Value &Entry : Entries) {
    const json::Object &Keys = *Entry.getAsObject();
    All.push_back((*Keys.getString("path") + ":" +
                   Twine(*Keys.getInteger("line")) + " " +
                   Keys.getString(Key).value_or("none"))
                      .str());
  }
  return All;
}

Strings Outcome::verdicts() const { return placesWith(findings(), "verdict"); }

Strings Outcome::incomplete() const {
  return placesWith(*json().getArray("incomplete"), "reason");
}

int64_t Outcome::coverage(StringRef Key) const {
  const json::Object Whole = json();
  const json::Object *Counts = Whole.getObject("coverage");
  return Counts ? Counts->getInteger(Key).value_or(-1) : -1;
}

std::string Outcome::evidence(StringRef Key, size_t Index) const {
  const json::Array All = findings();
  if (Index >= All.size())
    return "there is no such finding: " + Err;
  return All[Index].getAsObject()->getObject("evidence")->getString(Key)->str();
}

std::string repeated(const char *Pattern, unsigned Count) {
  std::string All;
  for (unsigned I = 0; I < Count; ++I)
    for (StringRef Rest = Pattern; !Rest.empty();)
      if (Rest.consume_front("{0}"))
        All += std::to_string(I);
      else if (Rest.consume_front("{1}"))
        All += std::to_string(I + 1);
      else
        All += std::exchange(Rest, Rest.drop_front()).front();
  return All;
}

std::string nameOfCase(const testing::TestParamInfo<std::string> &Info) {
  std::string Name = Info.param;
  std::ranges::replace_if(Name, std::not_fn(isAlnum), '_');
  return Name;
}

Project::Project() {
  SmallString<128> Made;
  EXPECT_FALSE(sys::fs::createUniqueDirectory("backend-tidy-test", Made));
  Folder = fs::canonical(Made.c_str());
  write("compile_flags.txt", "");
}

Project::~Project() {
  std::error_code Ignored;
  fs::remove_all(Folder, Ignored);
}

std::string Project::path(StringRef Name) const {
  return Folder + "/project/" + Name.str();
}

void Project::write(StringRef Name, const Twine &Text) const {
  fs::create_directories(fs::path(path(Name)).parent_path());
  std::ofstream(path(Name), std::ios::binary) << Text.str();
}

std::string Project::read(StringRef Name) const {
  const auto Text = MemoryBuffer::getFile(path(Name));
  return Text ? (*Text)->getBuffer().str() : "";
}

void Project::remove(StringRef Name) const { fs::remove(path(Name)); }

void Project::copy(StringRef From) const {
  fs::copy(From.str(), path(""),
           fs::copy_options::recursive | fs::copy_options::overwrite_existing);
}

void Project::edit(StringRef Name, StringRef Old, StringRef New) const {
  const std::string Text = read(Name);
  ASSERT_THAT(Text, testing::HasSubstr(Old.str()));
  const auto [Head, Tail] = StringRef(Text).split(Old);
  write(Name, Head + New + Tail);
}

std::vector<Expectation> Project::expectations() const {
  std::vector<Expectation> All;
  for (const fs::path &File : fs::directory_iterator(path(""))) {
    const std::string Text = read(File.filename().string());
    unsigned Number = 0;
    for (const StringRef Line : split(Text, '\n'))
      if (const auto [Rule, Details] =
              Line.split(File.extension() == ".py" ? "# expect: "
                                                   : "// expect: ")
                  .second.split(", ");
          ++Number, !Rule.empty())
        All.push_back(
            {File.filename().string() + ":" + utostr(Number) + " " + Rule.str(),
             Details.str()});
  }
  return All;
}

bool Project::lacksVma() const {
  return !fs::exists(VmaFolder) &&
         any_of(fs::directory_iterator(path("")), [&](const fs::path &File) {
           return StringRef(read(File.filename().string()))
               .contains("vk_mem_alloc.h");
         });
}

Outcome Project::execute(const Strings &Command) const {
  const std::string Root = path("");
  const std::string Out = path("../out");
  const std::string Err = path("../err");
  remove("../out");
  remove("../err");
  const std::string Cache = "XDG_CACHE_HOME=" + Folder + "/cache";
  SmallVector<StringRef> Arguments{"env", "-C", Root, Cache};
  append_range(Arguments, Command);
  const int Status =
      sys::ExecuteAndWait("/usr/bin/env", Arguments, std::nullopt,
                          {StringRef(), StringRef(Out), StringRef(Err)});
  return {Status, read("../out"), read("../err")};
}

Outcome Project::shell(const Twine &Script) const {
  return execute({"HOME=" + Folder, "GIT_CONFIG_NOSYSTEM=1",
                  "GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
                  "GIT_COMMITTER_NAME=Test",
                  "GIT_COMMITTER_EMAIL=test@example.com", "BUILD=" BUILD_FOLDER,
                  "SOURCE=" SOURCE_FOLDER, "PYTHON=" PYTHON_PROGRAM, "bash",
                  "-ec", ("PATH=$BUILD/bin:$PATH\n" + Script).str()});
}

std::string Project::prepare(const Twine &Script) const {
  const Outcome Result = shell(Script);
  EXPECT_EQ(Result.Status, 0) << Script.str() << '\n'
                              << Result.Out << Result.Err;
  return Result.Out;
}

void Project::listInDatabase(const Strings &Files,
                             const Strings &Command) const {
  json::Array Entries;
  for (const std::string &File : Files) {
    json::Array Arguments(Command);
    Arguments.push_back("-c");
    Arguments.push_back(File);
    Entries.push_back(json::Object{{"directory", path("")},
                                   {"file", File},
                                   {"arguments", std::move(Arguments)}});
  }
  remove("compile_flags.txt");
  write("build/compile_commands.json",
        formatv("{0}", json::Value(std::move(Entries))));
}

void writeBackend(const Project &Into) {
  Into.write("gpu/pool.h", "#pragma once\n#define DEVICE device\n" + Prelude +
                               "inline VkDevice device;\n"
                               "void grow(size_t bytes);\n"
                               "void require(const Floats &v);\n");
  Into.write("gpu/pool.cpp", "#include \"pool.h\"\n"
                             "void grow(size_t bytes) { ALLOCATE(bytes); }\n");
  Into.write("gpu/guard.cpp",
             "#include \"pool.h\"\n"
             "void require(const Floats &v) { if (v.empty()) throw 1; }\n");
  Into.write("ops/safe.cpp",
             "#include \"../gpu/pool.h\"\n"
             "void safe(const Floats &v) { require(v); grow(v.size()); }\n");
  Into.write("ops/old.cpp", "#include \"../gpu/pool.h\"\n"
                            "void old(const Floats &v) { grow(v.size()); }\n");
}

Outcome Project::run(Strings Arguments) const {
  Arguments.insert(Arguments.begin(), BUILD_FOLDER "/bin/backend-tidy");
  return execute(Arguments);
}

Outcome Project::check(Strings Arguments) const {
  Arguments.insert(Arguments.begin(), "check");
  return run(std::move(Arguments));
}

Outcome Project::verify(Strings Arguments) const {
  Arguments.insert(Arguments.begin(), {"verify", "--format=json"});
  return run(std::move(Arguments));
}

Outcome Project::tidy(Strings Arguments) const {
  Arguments.insert(
      Arguments.begin(),
      {"LD_PRELOAD=" + sys::Process::GetEnv("PLUGIN_PRELOAD").value_or(""),
       LLVM_TOOLS_FOLDER "/clang-tidy",
       "--load=" BUILD_FOLDER "/lib/libBackendTidy.so",
       "--checks=-*,torch-*,vulkan-*"});
  return execute(Arguments);
}

} // namespace backend_tidy::tests
