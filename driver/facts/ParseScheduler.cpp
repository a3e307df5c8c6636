#include "driver/facts/ParseScheduler.h"

#include "checks/runner/RuleRunner.h"
#include "driver/facts/SharedPCHBuilder.h"
#include "driver/parse/Compilation.h"
#include "driver/parse/HeaderLog.h"
#include "driver/support/Progress.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <deque>

using namespace llvm;

namespace backend_tidy {
namespace {

/// Files that are planned together. Neighbours have most in common.
constexpr size_t MaxPlannedFiles = 200;
/// A byte of a source file takes as long as this many of a header.
constexpr uint64_t SourceWeight = 30;

/// A file that has to be parsed.
struct Task {
  SharedPCHBuilder::Flags Source;
  const FactEntry *&Result;
  FactEntry Draft;
  uint64_t Cost;
};

class ParseScheduler : ParseOptions {
public:
  ParseScheduler(FactCache &Kept, const ParseOptions &Options)
      : ParseOptions(Options), Kept(Kept), Pool(Jobs),
        PCHs(Kept, Pool, Options) {}

  void add(const SourceFile &File, const FactEntry *&Result) {
    const std::string FlagsKey = Kept.keyOf(parsingFlags(File), Config.Rules);
    const std::string Key =
        Kept.keyOf({FlagsKey, File.Path, itostr(WantsCatalogues)});
    Result = Kept.findSource(Key, File.Path);
    if (Result) {
      Used[FlagsKey].insert(Result->Suited);
      return;
    }
    const std::string Text = Config.Tree.read(File.Path).value_or("");
    FactEntry Draft{.Name = {Key},
                    .Preamble = cache::hashOf(
                        StringRef(Text).take_front(preambleSize(Text)))};
    const FactEntry *Alike = nullptr;
    for (const FactEntry &Old : Kept.versions(Key)) {
      Used[FlagsKey].insert(Old.Suited);
      if (!Alike && Old.Preamble == Draft.Preamble && Kept.isCurrent(Old))
        Alike = &Old;
    }
    Task &Added =
        Tasks.emplace_back(SharedPCHBuilder::Flags{File, FlagsKey}, Result,
                           std::move(Draft), Text.size() * SourceWeight);
    if (!Kept.isLasting()) {
      parseOn(Added, PCHs.Ground);
    } else if (const FactEntry *Suited =
                   Alike ? Kept.findPCH(Alike->Suited) : nullptr) {
      // Only the code after its includes has changed.
      Added.Draft.Views = Alike->Views;
      PCHs.restore(*Suited, Added.Source,
                   [this, &Added](const PCHChain &On) { parseOn(Added, On); });
    } else {
      Unplanned[FlagsKey].push_back(&Added);
    }
  }

  void finish() {
    for (const std::vector<Task *> &Alike : make_second_range(Unplanned))
      for (ArrayRef<Task *> Rest = Alike; !Rest.empty();) {
        const ArrayRef<Task *> Some = Rest.take_front(MaxPlannedFiles);
        plan(Some);
        Rest = Rest.drop_front(Some.size());
      }
    Pool.finish();
    Status.clear();
  }

private:
  void plan(ArrayRef<Task *> Alike) {
    SetVector<const FactEntry *> Built;
    // Where a header has changed, the PCHs below it are still of use.
    for (EntryId Name : Used[Alike.front()->Source.Key])
      while (!Kept.versions(Name.Key).empty()) {
        const FactEntry *Valid = Kept.findPCH(Name);
        if (Valid)
          Built.insert(Valid);
        Name = (Valid ? *Valid : Kept.versions(Name.Key).front()).Base;
      }
    Status.show("looking for headers that files have in common");
    Pool.add(
        Workers::Urgent,
        [=, this] {
          return encode(
              planSharing(
                  Config,
                  map_to_vector(Alike, [](Task *T) { return &T->Source.Of; }),
                  map_to_vector(Built,
                                [](const FactEntry *One) {
                                  return KnownPCH{One->Headers.Roots,
                                                  One->Views};
                                })),
              Kept.root());
        },
        [=, this](Expected<std::string> Bytes) {
          const auto Plan = std::make_shared<SharingPlan>();
          if (Bytes)
            *Plan = decode<SharingPlan>(*Bytes, Kept.root());
          consumeError(Bytes.takeError());
          Plan->Files.resize(Alike.size());
          carryOut(Plan, Alike, 0, PCHs.Ground);
          for (const auto [Index, One] : enumerate(Built))
            if (isUsed(*Plan, Index + 1))
              PCHs.restore(*One, Alike.front()->Source,
                           [=, this, Number = Index + 1](const PCHChain &On) {
                             carryOut(Plan, Alike, Number, On);
                           });
        });
  }

  static bool isUsed(const SharingPlan &Plan, unsigned Number) {
    return any_of(Plan.Files, [&](auto &F) { return F.PCH == Number; }) ||
           any_of(Plan.PCHs, [&](auto &L) { return L.Base == Number; });
  }

  /// Starts all that has waited for the PCH \p Number.
  void carryOut(const std::shared_ptr<SharingPlan> &Plan,
                ArrayRef<Task *> Alike, unsigned Number, const PCHChain &On) {
    for (const auto &[Use, One] : zip_equal(Plan->Files, Alike))
      if (Use.PCH == Number) {
        One->Draft.Views = Use.Views;
        One->Cost += Use.OwnBytes;
        parseOn(*One, On);
      }
    for (const SharingPlan::NewPCH &New : Plan->PCHs)
      if (New.Base == Number)
        PCHs.stack(New.Wanted, On, Alike[New.User]->Source,
                   [=, this, Own = New.Number](const PCHChain &Above) {
                     carryOut(Plan, Alike, Own, Above);
                   });
  }

  static Note firstError(const FactEntry &Made) {
    return {Made.Failures.front().Where, Made.Failures.front().Message};
  }

  /// A file would fail by itself too if a header is missing, or if another has
  /// failed by itself with the same error.
  [[nodiscard]] bool failsUnexplained(const FactEntry &Made) const {
    return !Made.Failures.empty() &&
           Made.Failures.front().Kind != IncompleteReason::MissingHeader &&
           (Made.Stubs.empty() || Made.Failures.front().Where.Line == 0) &&
           !ErrorsWithoutSharing.contains(firstError(Made));
  }

  void parseOn(Task &One, const PCHChain &Offered) {
    const PCHChain *On = &Offered;
    while (On->Top && !std::ranges::includes(One.Draft.Views, On->Top->Views))
      On = On->Below;
    if (On->Top)
      One.Draft.Suited = On->Top->Name;
    Pool.add(
        One.Cost,
        [this, &One, On] {
          return parseOnto(*On, One.Draft, One.Source.Of, Kept, *this);
        },
        [this, &One, On](Expected<std::string> Bytes) {
          std::optional<FactEntry> Made;
          if (Bytes)
            Made = decode<FactEntry>(*Bytes, Kept.root());
          const std::string Ending = toString(Bytes.takeError());
          // The shared headers may be the cause of either.
          if (On->Top && (!Made || failsUnexplained(*Made)))
            return parseOn(One, PCHs.Ground);
          if (On->Top && Made->Views != One.Draft.Views) {
            One.Draft.Suited = {};
            return parseOn(One, PCHs.Ground);
          }
          if (!Made)
            Made = lost(One, Ending);
          if (!On->Top && !Made->Failures.empty())
            ErrorsWithoutSharing.insert(firstError(*Made));
          // Where Clang did not finish, nothing says when to try again.
          const bool Lasts =
              all_of(Made->Failures, [](const Incomplete &Failure) {
                return Failure.Where.Line != 0;
              });
          One.Result = Lasts ? &Kept.add(std::move(*Made))
                             : &Kept.hold(std::move(*Made));
          Status.show("[" + Twine(++Parsed) + "/" + Twine(Tasks.size()) + "] " +
                      displayPath(One.Source.Of.Path));
        });
  }

  [[nodiscard]] FactEntry lost(const Task &One, StringRef Ending) const {
    Facts None;
    None.Code.IsLost = true;
    return {.Failures = {{{One.Source.Of.Path},
                          IncompleteReason::Crash,
                          ("the parser " + Ending + " on this file").str()}},
            .Facts = {encode(None, Kept.root())}};
  }

  FactCache &Kept;
  Workers Pool;
  Progress Status;
  SharedPCHBuilder PCHs;
  std::deque<Task> Tasks;
  size_t Parsed = 0;
  std::set<Note> ErrorsWithoutSharing;
  /// By the key of their flags.
  std::map<std::string, std::vector<Task *>> Unplanned;
  std::map<std::string, std::set<EntryId>> Used;
};

} // namespace

std::vector<const FactEntry *> parseFiles(ArrayRef<SourceFile> Files,
                                          FactCache &Kept,
                                          const ParseOptions &Options) {
  std::vector<const FactEntry *> Entries(Files.size());
  ParseScheduler All(Kept, Options);
  for (const auto &[File, Result] : zip_equal(Files, Entries))
    All.add(File, Result);
  All.finish();
  return Entries;
}

} // namespace backend_tidy
