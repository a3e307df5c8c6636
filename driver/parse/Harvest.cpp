#include "driver/parse/Harvest.h"

#include "driver/Files.h"
#include "driver/Progress.h"
#include "driver/Workers.h"
#include "driver/parse/Compilation.h"
#include "driver/parse/HeaderLog.h"
#include "driver/parse/Parser.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <deque>

using namespace llvm;
using namespace backend_tidy::cache;

namespace backend_tidy {
namespace {

/// Files that are planned together. Neighbours have most in common.
constexpr size_t MaxPlannedFiles = 200;
/// For work that other work waits for.
constexpr uint64_t First = ~uint64_t{0};
/// A byte of a source file takes as long as this many of a header.
constexpr uint64_t SourceWeight = 30;

/// A file that has to be parsed.
struct Task {
  const SourceFile &File;
  const Entry *&Result;
  std::string FlagsKey;
  Entry Draft;
  uint64_t Cost;
};

/// A layer that files can be parsed on, or the absence of one.
struct Footing {
  const Entry *Top = nullptr;
  std::string Precompiled = {};
  const Footing *Below = nullptr;
};
using Sequel = std::function<void(const Footing &)>;

class Harvester : HarvestOptions {
public:
  Harvester(Shelf &Kept, const HarvestOptions &Options)
      : HarvestOptions(Options), Kept(Kept), Pool(Jobs) {}

  void add(const SourceFile &File, const Entry *&Result) {
    const std::string FlagsKey = Kept.keyOf(parsingFlags(File), Config.Rules);
    const std::string Key =
        Kept.keyOf({FlagsKey, File.Path, itostr(WantsCatalogues)});
    Result = Kept.findSource(Key, File.Path);
    if (Result) {
      Layers[FlagsKey].insert(Result->Suited);
      return;
    }
    const std::string Text = readFile(File.Path).value_or("");
    Entry Draft{.Name = {Key},
                .Preamble =
                    hashOf(StringRef(Text).take_front(preambleSize(Text)))};
    const Entry *Alike = nullptr;
    for (const Entry &Old : Kept.versions(Key)) {
      Layers[FlagsKey].insert(Old.Suited);
      if (!Alike && Old.Preamble == Draft.Preamble && Kept.isCurrent(Old))
        Alike = &Old;
    }
    Task &Added = Tasks.emplace_back(File, Result, FlagsKey, std::move(Draft),
                                     Text.size() * SourceWeight);
    if (!Kept.isLasting()) {
      parseOn(Added, Ground);
    } else if (const Entry *Suited =
                   Alike ? Kept.findLayer(Alike->Suited) : nullptr) {
      // Only the code after its includes has changed.
      Added.Draft.Views = Alike->Views;
      restore(*Suited, Added,
              [this, &Added](const Footing &On) { parseOn(Added, On); });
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
    SetVector<const Entry *> Built;
    // Where a header has changed, the layers below it are still of use.
    for (Link Name : Layers[Alike.front()->FlagsKey])
      while (!Kept.versions(Name.Key).empty()) {
        const Entry *Valid = Kept.findLayer(Name);
        if (Valid)
          Built.insert(Valid);
        Name = (Valid ? *Valid : Kept.versions(Name.Key).front()).Base;
      }
    Status.show("looking for headers that files have in common");
    Pool.add(
        First,
        [=, this] {
          return encode(
              planSharing(
                  Config,
                  map_to_vector(Alike, [](Task *T) { return &T->File; }),
                  map_to_vector(Built,
                                [](const Entry *One) {
                                  return KnownLayer{One->Headers.Roots,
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
          carryOut(Plan, Alike, 0, Ground);
          for (const auto [Index, One] : enumerate(Built))
            if (isUsed(*Plan, Index + 1))
              restore(*One, *Alike.front(),
                      [=, this, Number = Index + 1](const Footing &On) {
                        carryOut(Plan, Alike, Number, On);
                      });
        });
  }

  static bool isUsed(const SharingPlan &Plan, unsigned Number) {
    return any_of(Plan.Files, [&](auto &F) { return F.Layer == Number; }) ||
           any_of(Plan.Layers, [&](auto &L) { return L.Base == Number; });
  }

  /// Starts all that has waited for the layer \p Number.
  void carryOut(const std::shared_ptr<SharingPlan> &Plan,
                ArrayRef<Task *> Alike, unsigned Number, const Footing &On) {
    for (const auto &[Use, One] : zip_equal(Plan->Files, Alike))
      if (Use.Layer == Number) {
        One->Draft.Views = Use.Views;
        One->Cost += Use.OwnBytes;
        parseOn(*One, On);
      }
    for (const SharingPlan::NewLayer &New : Plan->Layers)
      if (New.Base == Number)
        stack(New.Wanted, On, *Alike[New.User],
              [=, this, Own = New.Number](const Footing &Above) {
                carryOut(Plan, Alike, Own, Above);
              });
  }

  /// Finds the precompiled form of an earlier run's layer, or makes it again.
  void restore(const Entry &Old, const Task &User, const Sequel &Then) {
    if (const Entry *Base = Kept.findLayer(Old.Base))
      restore(*Base, User, [this, &Old, &User, Then](const Footing &On) {
        stack(Old.Headers, On, User, Then);
      });
    else
      stack(Old.Headers, Ground, User, Then);
  }

  /// Where a layer cannot be had, \p Then gets the one below.
  void stack(const Layer &Wanted, const Footing &On, const Task &User,
             const Sequel &Then) {
    const Link Base = On.Top ? On.Top->Name : Link();
    const std::string Key =
        Kept.keyOf({User.FlagsKey, Base.Key, Base.Stamp, Wanted.Text});
    const auto [Found, IsNew] = Stacked.try_emplace(Key);
    Building &Work = Found->second;
    if (Work.Done)
      return Then(*Work.Done);
    Work.Waiting.push_back(Then);
    if (!IsNew)
      return;
    const auto Settle = [this, &Work, &On](const Entry *Made) {
      Work.Own = {Made, "", &On};
      if (Made && !Made->Failure)
        Work.Own.Precompiled = Kept.findPrecompiled(Made->Name, On.Precompiled);
      return Made && (Made->Failure || !Work.Own.Precompiled.empty());
    };
    const auto Release = [&Work, &On] {
      Work.Done = Work.Own.Precompiled.empty() ? &On : &Work.Own;
      for (const Sequel &Next : std::exchange(Work.Waiting, {}))
        Next(*Work.Done);
    };
    for (const Entry &Old : Kept.versions(Key))
      if (Settle(Kept.findLayer(Old.Name)))
        return Release();
    Pool.add(
        First,
        [=, this, &On, &User] {
          return parseInto({.Name = {Key}, .Headers = Wanted}, User.File, On);
        },
        [=, this](Expected<std::string> Bytes) {
          Settle(Bytes ? &Kept.add(decode<Entry>(*Bytes, Kept.root()))
                       : nullptr);
          consumeError(Bytes.takeError());
          Release();
        });
  }

  /// Runs in a worker.
  std::string parseInto(Entry Made, const SourceFile &File, const Footing &On) {
    const bool IsLayer = !Made.Headers.Text.empty();
    ParsedFile Parsed =
        parse({File, Config, On.Precompiled, Made.Headers.Text,
               WantsCatalogues && !IsLayer, SkipsLibraryBodies});
    copy_if(Parsed.Consulted, std::back_inserter(Made.Consulted),
            [&](StringRef Path) {
              return !Path.ends_with(".pch") &&
                     (sys::path::filename(Path) !=
                          sys::path::filename(File.Path) ||
                      canonicalPath(Path) != File.Path);
            });
    Made.Name.Stamp = Kept.stampOf(Made.Consulted);
    if (!IsLayer)
      Made.Source = Kept.stampOf(File.Path);
    Made.Views.clear();
    std::ranges::set_union(Parsed.Views,
                           On.Top ? On.Top->Views : std::vector<uint64_t>(),
                           std::back_inserter(Made.Views));
    if (On.Top)
      Made.Base = On.Top->Name;
    Made.Inputs = std::move(Parsed.Inputs);
    Made.Failure = std::move(Parsed.Failure);
    Made.Facts = {encode(Parsed.Gathered, Kept.root())};
    if (Parsed.Catalogue)
      Made.Catalogue = {encode(Parsed.Catalogue, Kept.root())};
    if (IsLayer && !Made.Failure)
      Kept.savePrecompiled(
          Made.Name, On.Precompiled,
          {Parsed.Precompiled.data(), Parsed.Precompiled.size()});
    return encode(Made, Kept.root());
  }

  void parseOn(Task &One, const Footing &Offered) {
    const Footing *On = &Offered;
    while (On->Top && !std::ranges::includes(One.Draft.Views, On->Top->Views))
      On = On->Below;
    if (On->Top)
      One.Draft.Suited = On->Top->Name;
    Pool.add(
        One.Cost,
        [this, &One, On] { return parseInto(One.Draft, One.File, *On); },
        [this, &One, On](Expected<std::string> Bytes) {
          std::optional<Entry> Made;
          if (Bytes)
            Made = decode<Entry>(*Bytes, Kept.root());
          const std::string Ending = toString(Bytes.takeError());
          // The shared headers may be the cause of either.
          if (On->Top && (!Made || Made->Failure))
            return parseOn(One, Ground);
          if (On->Top && Made->Views != One.Draft.Views) {
            One.Draft.Suited = {};
            return parseOn(One, Ground);
          }
          One.Result = Made ? &Kept.add(std::move(*Made)) : &lose(One, Ending);
          Status.show("[" + Twine(++Parsed) + "/" + Twine(Tasks.size()) + "] " +
                      displayPath(One.File.Path));
        });
  }

  /// The cause may be a lack of memory, so the next run tries again.
  const Entry &lose(const Task &One, StringRef Ending) {
    Facts None;
    None.Code.HasErrors = true;
    return Kept.hold(
        {.Failure = Gap{{One.File.Path},
                        ("the parser " + Ending +
                         " on this file; if Clang can compile it, please "
                         "report this; 'allow-parse-errors' lets it pass")
                            .str()},
         .Facts = {encode(None, Kept.root())}});
  }

  struct Building {
    Footing Own;
    const Footing *Done = nullptr;
    std::vector<Sequel> Waiting;
  };

  Shelf &Kept;
  Workers Pool;
  Progress Status;
  const Footing Ground;
  std::deque<Task> Tasks;
  size_t Parsed = 0;
  /// By the key of their flags.
  std::map<std::string, std::vector<Task *>> Unplanned;
  std::map<std::string, std::set<Link>> Layers;
  std::map<std::string, Building> Stacked;
};

} // namespace

std::vector<const Entry *> harvest(ArrayRef<SourceFile> Files, Shelf &Kept,
                                   const HarvestOptions &Options) {
  std::vector<const Entry *> Entries(Files.size());
  Harvester All(Kept, Options);
  for (const auto &[File, Result] : zip_equal(Files, Entries))
    All.add(File, Result);
  All.finish();
  return Entries;
}

} // namespace backend_tidy
