#include "driver/parse/Sharing.h"

#include "driver/parse/Scanner.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace backend_tidy {
namespace {

/// A PCH is worth building if it saves parsing this many bytes.
constexpr uint64_t MinSaving = 400'000;
/// Below this, loading a PCH costs more than parsing its headers.
constexpr uint64_t MinLayerBytes = 150'000;

/// Each PCH slows down every lookup. Less of a library goes with the
/// project's headers.
constexpr uint64_t MinLibraryBytes = 2'500'000;

/// A header that may be precompiled.
struct Root {
  std::string Spelling;
  BitVector Closure; ///< Itself, and all that it includes.
  bool SeesProject;
};

class SharingPlanner {
public:
  explicit SharingPlanner(ArrayRef<KnownPCH> Known) : Known(Known) {}

  void add(const Preamble &Scanned) {
    std::vector<unsigned> Ids;
    for (const Header &One : Scanned.Headers) {
      const auto [Entry, IsNew] = IdsByPath.try_emplace(One.Path, Sizes.size());
      if (IsNew)
        Sizes.emplace_back(Entry->first(), One.Bytes);
      Ids.push_back(Entry->second);
    }
    SetVector<unsigned> &Own = RootsOf.emplace_back();
    SharingPlan::Use &Use = Plan.Files.emplace_back();
    Use.Views.assign(Scanned.Views.begin(), Scanned.Views.end());
    for (const auto [Position, One] : enumerate(Scanned.Headers)) {
      Use.OwnBytes += One.Bytes;
      if (One.IsAtTop && !One.Spelling.empty() && offer(Scanned, Ids, Position))
        Own.insert(Ids[Position]);
    }
  }

  void addLike(unsigned File) {
    RootsOf.push_back(RootsOf[File]);
    Plan.Files.push_back(Plan.Files[File]);
  }

  SharingPlan finish() {
    for (Root &One : make_second_range(Roots))
      One.Closure.resize(Sizes.size());
    MapVector<unsigned, std::vector<unsigned>> ByBase;
    for (unsigned File = 0; File < RootsOf.size(); ++File)
      ByBase[largestKnownFor(File)].push_back(File);
    for (const auto &[Base, Files] : ByBase)
      grow(Files, Base, Base == 0 ? BitVector(Sizes.size()) : coveredBy(Base));
    return std::move(Plan);
  }

private:
  /// Takes the header at \p Start as a root, unless it needs outside macros.
  bool offer(const Preamble &Scanned, ArrayRef<unsigned> Ids, unsigned Start) {
    BitVector Reached(Ids.size());
    SmallVector<unsigned> Members{Start};
    Reached.set(Start);
    for (size_t Next = 0; Next < Members.size(); ++Next)
      for (const unsigned Included : Scanned.Headers[Members[Next]].Includes)
        if (!Reached[Included])
          Members.push_back((Reached.set(Included), Included));
    for (const unsigned Member : Members)
      for (const unsigned Needed : Scanned.Headers[Member].Needs)
        if (!Reached[Needed])
          return false;
    const Header &Offered = Scanned.Headers[Start];
    const auto [Entry, IsNew] = Roots.try_emplace(Ids[Start]);
    if (IsNew) {
      Entry->second = {Offered.Spelling, BitVector(Sizes.size()),
                       Offered.SeesProject};
      for (const unsigned Member : Members)
        Entry->second.Closure.set(Ids[Member]);
    }
    return true;
  }

  [[nodiscard]] uint64_t bytesOf(BitVector Headers,
                                 const BitVector &Without) const {
    uint64_t Bytes = 0;
    for (const unsigned Id : Headers.reset(Without).set_bits())
      Bytes += Sizes[Id].second;
    return Bytes;
  }

  [[nodiscard]] BitVector coveredBy(unsigned KnownNumber) const {
    BitVector Covered(Sizes.size());
    for (const std::string &Path : Known[KnownNumber - 1].Roots)
      Covered |= Roots.at(IdsByPath.at(Path)).Closure;
    return Covered;
  }

  [[nodiscard]] unsigned largestKnownFor(unsigned File) const {
    std::pair<uint64_t, unsigned> Best;
    for (const auto [Index, One] : enumerate(Known))
      if (all_of(One.Roots,
                 [&](const std::string &Path) {
                   return RootsOf[File].contains(IdsByPath.lookup(Path));
                 }) &&
          std::ranges::includes(Plan.Files[File].Views, One.Views))
        Best = std::max(Best, {bytesOf(coveredBy(Index + 1), {}), Index + 1});
    return Best.second;
  }

  /// A file of its own saves a part too: it will be edited, and parsed again.
  static uint64_t savingOf(uint64_t Bytes, size_t Users) {
    return Bytes < MinLayerBytes ? 0 : Bytes * ((5 * Users) - 4) / 5;
  }

  /// Stacks on \p Base what all of \p Files include, if that is worth it.
  void stack(ArrayRef<unsigned> Files, bool WithProject, unsigned &Base,
             BitVector &Covered) {
    SharedPCH Wanted;
    BitVector Held(Sizes.size());
    for (const unsigned Id : RootsOf[Files.front()]) {
      const Root &One = Roots.at(Id);
      if (Held[Id] || (One.SeesProject && !WithProject) ||
          !all_of(Files, [&](unsigned F) { return RootsOf[F].contains(Id); }))
        continue;
      Held |= One.Closure;
      Wanted.Spellings.push_back(One.Spelling);
      Wanted.Roots.emplace_back(Sizes[Id].first);
    }
    if (!WithProject && bytesOf(Held, Covered) < MinLibraryBytes)
      return;
    // A file that stands on a PCH already gains little from one more.
    if (savingOf(bytesOf(Held, Covered), Files.size()) <
        (Files.size() == 1 && Base != 0 ? 4 : 1) * MinSaving)
      return;
    const unsigned Number = Known.size() + Plan.PCHs.size() + 1;
    Plan.PCHs.push_back({std::move(Wanted), Number, std::exchange(Base, Number),
                         Files.front()});
    Covered |= Held;
  }

  /// Splits off the files that gain most from one more header, again and again.
  void grow(std::vector<unsigned> Files, unsigned Base, BitVector Covered) {
    while (!Files.empty()) {
      // Libraries go below, where an edit to the project leaves them alone.
      for (const bool WithProject : {false, true})
        stack(Files, WithProject, Base, Covered);
      MapVector<unsigned, size_t> Users;
      for (const unsigned File : Files)
        for (const unsigned Id : RootsOf[File])
          ++Users[Id];
      std::pair<uint64_t, unsigned> Best;
      for (const auto &[Id, Count] : Users)
        if (Count < Files.size())
          Best = std::max(
              Best,
              {savingOf(bytesOf(Roots.at(Id).Closure, Covered), Count), Id});
      if (Best.first < MinSaving)
        break;
      // A part of it that further files include goes first, and lies below.
      const BitVector &Wanted = Roots.at(Best.second).Closure;
      const size_t Fewest = Users[Best.second];
      std::tuple<size_t, uint64_t, unsigned> Widest{Fewest, 0, Best.second};
      for (const auto &[Id, Count] : Users)
        if (Count > Fewest && Count < Files.size() && Wanted[Id])
          if (const uint64_t Bytes = bytesOf(Roots.at(Id).Closure, Covered);
              Bytes >= 2 * MinSaving)
            Widest = std::max(Widest, {Count, Bytes, Id});
      Best.second = std::get<2>(Widest);
      const auto Others = std::ranges::stable_partition(
          Files, [&](unsigned F) { return RootsOf[F].contains(Best.second); });
      grow({Files.begin(), Others.begin()}, Base, Covered);
      Files.erase(Files.begin(), Others.begin());
    }
    for (const unsigned File : Files) {
      SharingPlan::Use &Use = Plan.Files[File];
      Use.PCH = Base;
      Use.OwnBytes -= std::min(Use.OwnBytes, bytesOf(Covered, {}));
    }
  }

  ArrayRef<KnownPCH> Known;
  StringMap<unsigned> IdsByPath;
  std::vector<std::pair<StringRef, uint64_t>> Sizes;
  DenseMap<unsigned, Root> Roots;
  std::vector<SetVector<unsigned>> RootsOf;
  SharingPlan Plan;
};

} // namespace

SharingPlan planSharing(const Configuration &Config,
                        ArrayRef<const SourceFile *> Files,
                        ArrayRef<KnownPCH> Known) {
  Scanner Directives(Config, Files.front()->Directory);
  SharingPlanner Plan(Known);
  StringMap<unsigned> Scanned;
  for (const auto [Index, File] : enumerate(Files)) {
    const std::string Text = Config.Tree.read(File->Path).value_or("");
    const auto [First, IsNew] =
        Scanned.try_emplace((sys::path::parent_path(File->Path) + "\n" +
                             StringRef(Text).take_front(preambleSize(Text)))
                                .str(),
                            Index);
    if (IsNew)
      Plan.add(Directives.scan(*File));
    else
      Plan.addLike(First->second);
  }
  return Plan.finish();
}

} // namespace backend_tidy
