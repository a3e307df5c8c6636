#include "driver/Survey.h"

#include "driver/Progress.h"
#include "driver/SourceText.h"
#include "driver/cache/ParseCache.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/thread.h"

#include <mutex>

using namespace llvm;

namespace backend_tidy {
namespace {

constexpr size_t SampleStride = 14;

class Surveyor : SurveyOptions {
public:
  Surveyor(const Configuration &Config, const SurveyOptions &Options,
           size_t Total)
      : SurveyOptions(Options), Config(Config), Total(Total),
        Rules(Config.Settings, Config.Rules) {}

  void parseAll(ArrayRef<SourceFile> Files) {
    const size_t FirstRank = Out.Analysed + Out.Failed;
    size_t Next = 0;
    std::mutex Lock;
    const auto Work = [&] {
      for (std::unique_lock Held(Lock); Next < Files.size();) {
        const size_t Index = Next++;
        Status.show("[" + Twine(FirstRank + Next) + "/" +
                    Twine(std::max(Total, FirstRank + Files.size())) + "] " +
                    displayPath(Files[Index].Path));
        Held.unlock();
        const ParseJob Wanted{Files[Index], Config, Rules, KnownBodies,
                              KeepsUnits};
        ParsedFile Parsed = Cache ? parseWith(*Cache, Wanted) : parse(Wanted);
        Held.lock();
        keep(Files[Index], std::move(Parsed), FirstRank + Index);
      }
    };
    std::vector<thread> Workers;
    while (Workers.size() < std::min<size_t>(Jobs, Files.size()))
      Workers.emplace_back(std::optional(AnalysisStackSize), Work);
    for (thread &Worker : Workers)
      Worker.join();
    KnownBodies.insert_range(std::exchange(NewBodies, {}));
  }

  [[nodiscard]] bool hasSeen(StringRef Path) const {
    return any_of(Seen, [&](StringRef File) { return isInside(File, Path); });
  }

  Survey finish(SourceText &Text) {
    Status.show("following values through the project");
    Results Whole = Rules.finish();
    addPython(Whole.Findings);
    Status.clear();
    Out.Sinks = Whole.Sinks.size();
    Out.Calls = std::move(Whole.Sinks);
    Out.Calls.merge(Whole.Others);
    append_range(Out.Warnings, Whole.Gaps);
    sort(Out.Warnings);
    sort(Out.Errors);
    for (Finding &Found : Whole.Findings) {
      erase_if(Found.Origins, [&](const Origin &From) {
        return none_of(From.Steps, [&](const Location &Step) {
          return isAskedFor(Step.File);
        });
      });
      if (!Found.Origins.empty())
        Out.Findings.push_back(std::move(Found));
    }
    Out.Suppressed += dropSuppressed(Out.Findings, Text);
    copy_if(Paths, std::back_inserter(Out.Unseen),
            [&](StringRef Path) { return !hasSeen(Path); });
    return std::move(Out);
  }

private:
  [[nodiscard]] bool isAskedFor(StringRef File) const {
    return any_of(Paths, [&](StringRef Path) { return isInside(File, Path); });
  }

  void keep(const SourceFile &File, ParsedFile Parsed, unsigned Rank) {
    Rules.add(std::move(Parsed.Gathered), Rank);
    if (Parsed.Catalogue)
      Out.Units.push_back({File, Parsed.Catalogue, Parsed.Failure.has_value()});
    Seen.insert(File.Path);
    Seen.insert(Parsed.Inputs.begin(), Parsed.Inputs.end());
    if (!Parsed.Failure) {
      ++Out.Analysed;
      NewBodies.insert(Parsed.HeaderBodies.begin(), Parsed.HeaderBodies.end());
      return;
    }
    noteFailure(File.Path, std::move(*Parsed.Failure));
  }

  void noteFailure(StringRef File, Gap Failure) {
    ++Out.Failed;
    const StringRef At = Failure.Where.File;
    const bool IsError = (isAskedFor(File) || isAskedFor(At)) &&
                         !Config.mayFailToParse(File) &&
                         !Config.mayFailToParse(At);
    (IsError ? Out.Errors : Out.Warnings).push_back(std::move(Failure));
  }

  void addPython(std::vector<Finding> &Findings) {
    const PythonResults Checked = checkPython(Config, Python.Relevant);
    Seen.insert(Python.Relevant.begin(), Python.Relevant.end());
    Seen.insert(Python.Others.begin(), Python.Others.end());
    Out.Analysed += Python.Relevant.size() - Checked.Failures.size();
    Out.Suppressed += Checked.Suppressed;
    for (const Gap &Failure : Checked.Failures)
      noteFailure(Failure.Where.File, Failure);
    append_range(Findings, Checked.Findings);
    settle(Findings);
  }

  const Configuration &Config;
  size_t Total;
  Analysis Rules;
  Progress Status;
  std::set<std::string> Seen;
  /// Grows only between batches, so that results do not depend on timing.
  StringSet<> KnownBodies;
  std::set<std::string> NewBodies;
  Survey Out;
};

} // namespace

Survey survey(const Configuration &Config, const Database &Sources,
              const SurveyOptions &Options, SourceText &Text) {
  Surveyor Whole(Config, Options, Sources.files().size());
  // A sample goes first, and provides the bodies in the common headers.
  std::array<std::vector<SourceFile>, 2> Batches;
  for (const auto [Index, File] : enumerate(Sources.files()))
    Batches[Index % SampleStride == SampleStride / 2 ? 0 : 1].push_back(File);
  for (const std::vector<SourceFile> &Batch : Batches)
    Whole.parseAll(Batch);
  // A header is analysed through the files that include it, if there are any.
  std::vector<SourceFile> Headers;
  for (const std::string &Path : Options.Paths)
    if (isHeader(Path) && Config.isProjectFile(Path) && !Whole.hasSeen(Path))
      if (std::optional<SourceFile> Header = Sources.infer(Path))
        Headers.push_back(std::move(*Header));
  Whole.parseAll(Headers);
  return Whole.finish(Text);
}

} // namespace backend_tidy
