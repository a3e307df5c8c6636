#include "driver/verify/Attribution.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/DebugInfo/Symbolize/Symbolize.h"

using namespace llvm;

namespace backend_tidy::verify {

std::string addressesOf(StringRef Program, const Location &Line,
                        bool OrItsMacro) {
  const auto Object =
      expectedToOptional(object::ObjectFile::createObjectFile(Program));
  if (!Object)
    return "";
  std::string Addresses;
  unsigned Nearest = OrItsMacro ? 1 : Line.Line;
  const std::unique_ptr<DWARFContext> Debug =
      DWARFContext::create(*Object->getBinary());
  for (const std::unique_ptr<DWARFUnit> &Unit : Debug->compile_units())
    if (const DWARFDebugLine::LineTable *Table =
            Debug->getLineTableForUnit(Unit.get()))
      for (const DWARFDebugLine::Sequence &Code : Table->Sequences)
        // Code that the linker has dropped starts at 0.
        for (unsigned At = Code.FirstRowIndex;
             Code.LowPC != 0 && At < Code.LastRowIndex; ++At)
          if (std::string File;
              Table->Rows[At].Line >= Nearest &&
              Table->Rows[At].Line <= Line.Line &&
              !Table->Rows[At].EndSequence &&
              Table->getFileNameByIndex(
                  Table->Rows[At].File, Unit->getCompilationDir(),
                  DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath,
                  File) &&
              canonicalPath(File) == Line.File) {
            if (std::exchange(Nearest, Table->Rows[At].Line) !=
                Table->Rows[At].Line)
              Addresses.clear();
            Addresses += std::to_string(Table->Rows[At].Address.Address) + " ";
          }
  return Addresses;
}

Attribution::Attribution(const Configuration &Config, const CallSites &Known)
    : Config(Config), Known(Known),
      Symbolizer(std::make_unique<symbolize::LLVMSymbolizer>()) {}

Attribution::~Attribution() = default;

std::vector<StackFrame> Attribution::symbolize(const ReturnAddress &Raw) {
  const std::scoped_lock Held(Lock);
  // The address is that of the instruction after the call.
  const std::optional<DIInliningInfo> Inlined =
      expectedToOptional(Symbolizer->symbolizeInlinedCode(
          Raw.Module,
          {Raw.Address - 1, object::SectionedAddress::UndefSection}));
  std::vector<StackFrame> Frames;
  for (uint32_t At = 0; Inlined && At < Inlined->getNumberOfFrames(); ++At) {
    const DILineInfo &Line = Inlined->getFrame(At);
    Frames.push_back({{Line.Line == 0 ? "" : canonicalPath(Line.FileName),
                       Line.Line, Line.Column},
                      Line.FunctionName});
  }
  return Frames;
}

/// Compilers differ in which column of a call they record. So a column counts
/// only where several calls share the line.
const CallSites::value_type *Attribution::siteAt(const Location &Where) const {
  const std::pair At(Where.Line, Where.Column);
  const CallSites::value_type *OnLine = nullptr;
  const CallSites::value_type *Innermost = nullptr;
  unsigned Sharing = 0;
  for (auto Site = Known.lower_bound({Where.File, 0, 0});
       Site != Known.end() && Site->first.File == Where.File; ++Site) {
    const auto [First, Last] = Site->second.Extent;
    if (Where.Line < First.first || Where.Line > Last.first)
      continue;
    OnLine = &*Site;
    ++Sharing;
    // Of the calls in one macro, the first is the one that is met first.
    if (First <= At && At <= Last &&
        (!Innermost || Innermost->second.Extent.First < First))
      Innermost = &*Site;
  }
  return Sharing == 1 ? OnLine : Innermost;
}

Blame Attribution::blame(const Stack &Frames, StringRef Module) {
  Blame Found;
  std::string Callee;
  for (const ReturnAddress &Raw : Frames) {
    if (!Module.empty() && Raw.Module != Module)
      continue;
    for (StackFrame &One : symbolize(Raw)) {
      const std::string Inner = std::exchange(Callee, One.Function);
      if (One.Where.File.empty() || !Config.isProjectFile(One.Where.File))
        continue;
      // The line may instead be working out one of the call's arguments.
      if (const auto *Site = siteAt(One.Where);
          Site && (Found.Path.empty() ||
                   StringRef(Inner).contains(Site->second.Callee)))
        Found.Calls.push_back(Site->first);
      Found.Path.push_back(std::move(One));
    }
  }
  return Found;
}

} // namespace backend_tidy::verify
