#include "driver/init/SettingsText.h"

#include "driver/config/Embedded.h"
#include "driver/project/FileKinds.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace backend_tidy::init {

StringRef settingsTemplate() {
  return embeddedText("configs/init/backend-tidy.yaml");
}

std::string scalar(StringRef Text) {
  // The mark keeps it from being read as a word such as `null`.
  static const Regex Plain("^[A-Za-z0-9_]*[-/.][-A-Za-z0-9_+=./*]+$");
  return Plain.match(Text)
             ? Text.str()
             : formatv("{0}", json::Value(json::fixUTF8(Text))).str();
}

std::string literalPattern(StringRef Name) {
  std::string Pattern;
  for (const char C : Name)
    // A pattern takes a backslash for a slash.
    Pattern += C == '\\'                       ? "?"
               : StringRef("*?[{").contains(C) ? std::string{'[', C, ']'}
                                               : std::string{C};
  return Pattern;
}

static std::string patternFor(StringRef Path) {
  return Path.empty()         ? "**"
         : Path.contains('/') ? literalPattern(Path)
                              : "/" + literalPattern(Path);
}

static std::string listOf(const auto &Items, StringRef Indent) {
  std::string Text;
  for (const std::string &Item : Items)
    Text += (Indent + "- " + scalar(Item) + "\n").str();
  return Text;
}

/// The code of \p Project outside \p Some, which are files and folders.
static Paths codeOutside(const Paths &Some, const Layout &Project,
                         function_ref<bool(StringRef)> Counts) {
  Paths Others;
  for (const std::string &File : Project.Files) {
    StringRef Around = File;
    while (!Around.empty() && !Some.contains(Around.str()))
      Around = sys::path::parent_path(Around);
    if (Around.empty() && Counts(File))
      Others.insert(File);
  }
  return Others;
}

Paths patternsFor(const Paths &Some, const Layout &Project) {
  // A header that no source includes is not read in any case.
  const Paths Others = codeOutside(Some, Project, [&](StringRef File) {
    return (isCode(File) && !isHeader(File)) ||
           Project.Includes.included().contains(File.str());
  });
  Paths Patterns;
  std::map<std::string, Paths> ByExtension;
  for (const std::string &Path : cover(Some, Others))
    if (Project.Files.contains(Path))
      ByExtension[sys::path::extension(Path).str()].insert(Path);
    else
      Patterns.insert(patternFor(Path));
  for (const auto &[Extension, Files] : ByExtension) {
    Paths Alike = Others;
    std::erase_if(Alike,
                  [&](StringRef File) { return !File.ends_with(Extension); });
    for (const std::string &Path : cover(Files, Alike))
      Patterns.insert(Files.contains(Path) ? patternFor(Path)
                      : Path.empty()
                          ? "*" + Extension
                          : literalPattern(Path) + "/**/*" + Extension);
  }
  return Patterns;
}

static std::string exclusionsOf(const Layout &Project) {
  std::string Text;
  for (const auto &[Reason, Some] : Project.LeftOut)
    Text += "  # " + Reason + "\n" + listOf(patternsFor(Some, Project), "  ");
  return Text;
}

/// Folders wherever they will do, so that a file which is added there counts.
static std::vector<std::string> sourcePatternsOf(const Layout &Project) {
  Paths Included = Project.Includes.included();
  std::erase_if(Included, [](StringRef File) {
    return !isSource(File) && !isGpuSource(File);
  });
  Paths Covering = cover(Project.Sources, Included);
  if (Included.empty() && Covering.size() == 1 && Covering == Project.Sources)
    Covering = {sys::path::parent_path(*Covering.begin()).str()};
  const auto Patterns = map_range(Covering, patternFor);
  return {Patterns.begin(), Patterns.end()};
}

static std::string compileSection(const Layout &Project,
                                  const Leniency &Allowed) {
  std::string Text = "  # The sources, for as long as there is no compilation "
                     "database.\n  files:\n" +
                     listOf(sourcePatternsOf(Project), "    ");
  if (Project.UsesTorch && !Project.NamesTorch)
    Text += "  # The PyTorch of the machine that runs the check, or a "
            "libtorch's folder.\n  torch: installed\n";
  std::vector<std::string> Flags = Project.Flags;
  for (const std::string &Folder : Project.Includes.folders())
    Flags.push_back("-I" + (Folder.empty() ? "." : Folder));
  if (!Flags.empty())
    Text += "  add:\n" + listOf(Flags, "    ");
  if (!Allowed.Stubs.empty())
    Text += "  stub-includes:\n" + listOf(Allowed.Stubs, "    ");
  return Text;
}

std::string settingsFor(const Layout &Project, const Leniency &Allowed) {
  const std::map<StringRef, std::string> Values{
      {"exclude", exclusionsOf(Project)},
      {"allow-parse-errors",
       Allowed.HasParseErrors ? listOf(sourcePatternsOf(Project), "  ") : ""},
      {"compile", compileSection(Project, Allowed)}};
  std::string Text;
  for (const StringRef Line : split(settingsTemplate().rtrim(), '\n')) {
    const StringRef Key = Line.split(':').first.ltrim("# ");
    if (const auto Value = Values.find(Key);
        Value != Values.end() && !Value->second.empty())
      Text += Key.str() + ":\n" + Value->second;
    else if (Key == "fail-on-incomplete" && !Allowed.FailsOnIncomplete)
      Text += "# " + Line.str() + "\n";
    else
      Text += Line.str() + "\n";
  }
  return Text;
}

} // namespace backend_tidy::init
