#include "driver/init/IncludeGraph.h"

#include "driver/support/Files.h"
#include "driver/support/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace backend_tidy::init {

bool isUnder(StringRef Path, StringRef Folder) {
  return Folder.empty() || isInside(Path, Folder);
}

IncludeGraph::IncludeGraph(std::string Root, const Paths &Files)
    : Root(std::move(Root)) {
  for (const std::string &File : Files)
    ByFileName[sys::path::filename(File)].insert(File);
}

std::string IncludeGraph::find(StringRef Name, StringRef Folder) const {
  SmallString<128> Path(Folder);
  sys::path::append(Path, Name);
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  const auto Named = ByFileName.find(sys::path::filename(Path));
  return Named != ByFileName.end() && Named->second.contains(Path.c_str())
             ? Path.c_str()
             : "";
}

static size_t commonDepth(StringRef First, StringRef Second) {
  size_t Depth = 0;
  for (; !First.empty(); First = sys::path::parent_path(First))
    Depth += isUnder(Second, First);
  return Depth;
}

bool IncludeGraph::addFolderFor(StringRef Name, StringRef User) {
  std::vector<StringRef> Holders;
  for (StringRef Path : ByFileName[sys::path::filename(Name)])
    if (Path.consume_back(Name) && (Path.empty() || Path.consume_back("/")))
      Holders.push_back(Path);
  if (Holders.empty() || any_of(Holders, [&](StringRef Holder) {
        return is_contained(Folders, Holder);
      }))
    return false;
  Folders.emplace_back(std::ranges::max(Holders, {}, [&](StringRef Holder) {
    return std::pair(commonDepth(Holder, User), -std::ssize(Holder));
  }));
  return true;
}

std::string IncludeGraph::resolve(StringRef Name, bool IsQuoted,
                                  StringRef User) {
  if (std::string Beside = find(Name, sys::path::parent_path(User));
      IsQuoted && !Beside.empty())
    return Beside;
  // A project's `math.h` is not what `<math.h>` means. Should the system lack
  // such a name, the preprocessor will say so.
  if (IsQuoted || Name.contains('/'))
    addFolderFor(Name, User);
  for (const std::string &Folder : Folders)
    if (std::string Found = find(Name, Folder); !Found.empty())
      return Found;
  return "";
}

const std::vector<IncludeGraph::Include> &
IncludeGraph::includesOf(const std::string &File) {
  const auto [Entry, IsNew] = Read.try_emplace(File);
  if (!IsNew)
    return Entry->second;
  const std::string Text =
      plainText(readFile(joinPath(Root, File)).value_or(""));
  const auto IsInName = [](char C) { return isAlnum(C) || C == '_'; };
  for (StringRef Line : split(Text, '\n')) {
    if (Line = Line.ltrim(); !Line.consume_front("#"))
      continue;
    if (Line = Line.ltrim(); Line.consume_front("include")) {
      Line = Line.ltrim();
      const bool IsQuoted = Line.starts_with("\"");
      if (const StringRef Name =
              Line.substr(1).split(IsQuoted ? '"' : '>').first;
          IsQuoted || Line.starts_with("<"))
        Entry->second.push_back({Name.str(), resolve(Name, IsQuoted, File)});
    } else if (Line.starts_with("if") || Line.starts_with("elif")) {
      for (; !(Line = Line.drop_until(IsInName)).empty();
           Line = Line.drop_while(IsInName))
        TestedMacros.emplace(Line.take_while(IsInName));
    }
  }
  return Entry->second;
}

std::vector<std::string>
IncludeGraph::follow(const std::string &Source,
                     function_ref<void(StringRef)> Visit) {
  SetVector<StringRef> Reached;
  Reached.insert(Source);
  for (size_t At = 0; At < Reached.size(); ++At)
    for (const auto &[Name, Target] : includesOf(Reached[At].str())) {
      if (Visit)
        Visit(Name);
      if (!Target.empty() && Reached.insert(Target))
        Included.insert(Target);
    }
  return {Reached.begin(), Reached.end()};
}

} // namespace backend_tidy::init
