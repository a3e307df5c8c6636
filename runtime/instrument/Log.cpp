#include "runtime/instrument/Log.h"

#include "runtime/trace/Trace.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace backend_tidy::instrument {

using std::to_string;

namespace {

class Judge {
public:
  explicit Judge(std::span<const Site> Sites) : Sites(Sites) {}

  void judgeGroup(std::span<const Record> Group, bool IsWhole) {
    for (const Record &One : Group)
      if (Sites[One.Site].Kind == Site::OutOfRange)
        add(One.Site, trace::KernelBoundsCode,
            nameOf(One) + " used element " + to_string(One.First) + " of '" +
                Sites[One.Site].Name + "', which has " + to_string(One.Count));
    // Past a barrier that some have missed, the counts no longer agree.
    if (!IsWhole || !findDivergence(Group))
      findRaces(Group);
  }

  std::map<uint32_t, Fault> Faults;

private:
  static std::string nameOf(const Record &One) {
    return "invocation " + to_string(One.Invocation) + " of group " +
           to_string(One.Group);
  }

  void add(uint32_t At, const char *Rule, std::string Message) {
    Faults.emplace(At, Fault{&Sites[At], Rule, std::move(Message)});
  }

  bool findDivergence(std::span<const Record> Group) {
    size_t Invocations = 0;
    std::map<uint32_t, std::map<uint32_t, size_t>> Arrivals;
    for (const Record &One : Group)
      if (Sites[One.Site].Kind == Site::Start)
        ++Invocations;
      else if (Sites[One.Site].Kind == Site::Barrier)
        ++Arrivals[One.Site][One.Invocation];
    bool Found = false;
    for (const auto &[At, Times] : Arrivals) {
      size_t Most = 0;
      for (const auto &[Invocation, Count] : Times)
        Most = std::max(Most, Count);
      const size_t Arrived = std::ranges::count_if(
          Times, [&](const auto &One) { return One.second == Most; });
      if (Arrived == Invocations)
        continue;
      Found = true;
      add(At, trace::KernelBarrierCode,
          to_string(Arrived) + " of the " + to_string(Invocations) +
              " invocations of group " + to_string(Group.front().Group) +
              " arrived at this barrier" +
              (Most > 1 ? " in round " + to_string(Most) : ""));
    }
    return Found;
  }

  void findRaces(std::span<const Record> Group) {
    // Which invocations share a subgroup is not known, so a barrier for
    // subgroups counts as one for all.
    std::map<std::tuple<uint32_t, uint32_t, uint32_t, uint32_t>,
             std::vector<const Record *>>
        Uses;
    for (const Record &One : Group) {
      const Site &At = Sites[One.Site];
      if (At.Kind != Site::Read && At.Kind != Site::Write)
        continue;
      for (uint32_t Offset = 0; Offset < One.Count; ++Offset) {
        std::vector<const Record *> &Others =
            Uses[{One.Barriers, One.SubgroupBarriers, At.Variable,
                  One.First + Offset}];
        size_t Alike = 0;
        bool IsNew = true;
        for (const Record *Other : Others) {
          noteIfRace(*Other, One);
          Alike += Other->Site == One.Site ? 1 : 0;
          IsNew &=
              Other->Site != One.Site || Other->Invocation != One.Invocation;
        }
        // Of two invocations at a site, one differs from any that comes.
        if (IsNew && Alike < 2)
          Others.push_back(&One);
      }
    }
  }

  void noteIfRace(const Record &One, const Record &Other) {
    const auto [Earlier, Later] =
        std::minmax(One, Other, [&](const Record &Left, const Record &Right) {
          return std::pair(Sites[Left.Site].Line, Left.Site) <
                 std::pair(Sites[Right.Site].Line, Right.Site);
        });
    const auto Writes = [&](const Record &Use) {
      return Sites[Use.Site].Kind == Site::Write;
    };
    if (One.Invocation == Other.Invocation || Faults.contains(Later.Site) ||
        (!Writes(One) && !Writes(Other)))
      return;
    add(Later.Site, trace::KernelRaceCode,
        nameOf(Later) + (Writes(Later) ? " wrote" : " read") +
            " an element of '" + Sites[Later.Site].Name + "' that invocation " +
            to_string(Earlier.Invocation) +
            (Writes(Earlier) ? " wrote" : " read") + " on line " +
            to_string(Sites[Earlier.Site].Line) + ", with no barrier between");
  }

  std::span<const Site> Sites;
};

} // namespace

std::vector<Fault> findFaults(std::span<const Site> Sites,
                              std::span<const uint32_t> Log) {
  const std::span<const uint32_t> Words =
      Log.subspan(HeaderWords + Sites.size());
  const size_t Room = Words.size() / RecordWords;
  const auto *First = reinterpret_cast<const Record *>(Words.data());
  std::vector<Record> Records(First,
                              First + std::min<size_t>(Log[RecordCount], Room));
  std::erase_if(Records,
                [&](const Record &One) { return One.Site >= Sites.size(); });
  std::ranges::sort(Records, {}, [](const Record &One) {
    return std::tuple(One.Group, One.Invocation, One.Barriers, One.Site,
                      One.First);
  });
  Judge Each(Sites);
  for (auto Group = Records.begin(); Group != Records.end();) {
    const auto End =
        std::ranges::upper_bound(Records, Group->Group, {}, &Record::Group);
    Each.judgeGroup({Group, End}, /*IsWhole=*/Log[RecordCount] <= Room);
    Group = End;
  }
  std::vector<Fault> Found;
  Found.reserve(Each.Faults.size());
  for (auto &[At, One] : Each.Faults)
    Found.push_back(std::move(One));
  return Found;
}

void report(std::span<const Site> Sites, std::span<const uint32_t> Log,
            uint32_t Stack) {
  for (const Fault &One : findFaults(Sites, Log))
    trace::record(trace::Event::Violation, Stack, One.At->place(), One.Rule,
                  One.Message);
  if (Log[WatchesGroups] == 0)
    return;
  // A log that has run over may have lost a fault, and so clears no line.
  if (logBytes(Sites.size(), Log[RecordCount]) > Log.size_bytes())
    return trace::record(trace::Event::Unwatched, Stack, Sites.back().File, {},
                         "it did more than its log holds");
  std::set<std::string> Lines;
  for (size_t At = 0; At < Sites.size(); ++At)
    if (Log[HeaderWords + At] != 0 && Lines.insert(Sites[At].place()).second)
      trace::record(trace::Event::Line, 0, Sites[At].place());
}

} // namespace backend_tidy::instrument
