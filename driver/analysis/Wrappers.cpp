#include "driver/analysis/Wrappers.h"

#include "driver/parse/Python.h"
#include "driver/project/FileKinds.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace backend_tidy {

/// Without its namespace and its overload.
static StringRef pythonName(StringRef Operator) {
  return Operator.substr(Operator.rfind(':') + 1).split('.').first;
}

/// What a test passes says nothing of what users do.
static bool isTestOrExample(StringRef Path) {
  return any_of(make_range(sys::path::begin(Path), sys::path::end(Path)),
                [](StringRef Part) {
                  return Part.starts_with("test") ||
                         Part.starts_with("bench") ||
                         Part.starts_with("example") ||
                         Part.ends_with("_test.py");
                });
}

static KernelCalls callsOf(const std::set<std::string> &Kernels,
                           const Configuration &Config, FactCache &Kept) {
  KernelCalls All;
  const auto Add = [&](const KernelCalls &More) {
    append_range(All.Calls, More.Calls);
    append_range(All.Defined, More.Defined);
  };
  std::vector<std::string> Changed;
  std::vector<std::string> Keys;
  const StringRef Root = Config.Roots.front();
  forEachFileIn(Root, [&](const std::string &File) {
    if (!isPython(File) || !Config.isProjectFile(File) ||
        isTestOrExample(StringRef(File).drop_front(Root.size())))
      return;
    const std::string Text = Config.Tree.read(File).value_or("");
    const std::string Named =
        join(make_filter_range(Kernels,
                               [&](StringRef Name) {
                                 return StringRef(Text).contains(Name);
                               }),
             " ");
    if (Named.empty())
      return;
    std::string Key = Kept.keyOf({Text, Named}, {});
    if (const auto Earlier = Kept.load<KernelCalls>(Key))
      return Add(*Earlier);
    Changed.push_back(File);
    Keys.push_back(std::move(Key));
  });
  const std::vector<std::string> Names(Kernels.begin(), Kernels.end());
  for (const auto &[Key, Found] :
       zip(Keys, findKernelCalls(Config, Changed, Names))) {
    Add(Found);
    Kept.save(Key, Found);
  }
  return All;
}

/// Anyone can call an operator through `torch.ops`, so its wrappers must be
/// seen to prevent the fault. A bound function has no other callers, so one of
/// its wrappers must be seen to allow it.
static bool isWrapped(const Trigger &Planned, StringRef Operator,
                      const KernelCalls &Known) {
  const StringRef Name = pythonName(Operator);
  const bool IsAmbiguous = is_contained(Known.Defined, Name);
  bool IsCalled = false;
  for (const KernelCall &One : Known.Calls) {
    if (One.Name != Name || (IsAmbiguous && !One.IsNative))
      continue;
    IsCalled = true;
    const StringRef State =
        StringRef(One.Arguments).substr(Planned.Argument.value_or(0), 1);
    if (!Planned.Argument         ? !One.SetsDevice
        : Operator.contains("::") ? State != "d"
                                  : State == "g")
      return false;
  }
  return IsCalled;
}

std::vector<Note> dropWrappedOrigins(std::vector<Finding> &Findings,
                                     const Configuration &Config,
                                     FactCache &Kept) {
  std::set<std::string> Kernels;
  for (const Finding &Found : Findings)
    for (const Origin &From : Found.Origins)
      for (const StringRef Operator : From.Trigger.Operators)
        Kernels.emplace(pythonName(Operator));
  Kernels.erase("");
  std::vector<Note> Reasons;
  if (Kernels.empty())
    return Reasons;
  const KernelCalls Known = callsOf(Kernels, Config, Kept);
  dropOrigins(Findings, [&](const Finding &Found, const Origin &From) {
    const Trigger &Planned = From.Trigger;
    if (Planned.Operators.empty() ||
        !all_of(Planned.Operators, [&](StringRef Operator) {
          return isWrapped(Planned, Operator, Known);
        }))
      return false;
    Reasons.push_back(
        {Found.Where, "guarded: each call of '" + Planned.Operators.front() +
                          "' in the project's Python " +
                          (Planned.Argument ? "may pass a dense tensor"
                                            : "sets the device") +
                          " [" + Found.Rule + "]"});
    return true;
  });
  return Reasons;
}

} // namespace backend_tidy
