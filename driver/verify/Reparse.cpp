#include "driver/verify/Reparse.h"

#include "driver/facts/Encoding.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace backend_tidy::verify {

/// Two files may clash, as by a static function of one name.
constexpr unsigned MaxPairsTried = 3;

Expected<std::vector<std::string>> findFixtures(const Configuration &Config) {
  std::vector<std::string> Paths;
  for (const std::string &Name : Config.Fixtures) {
    std::string Path = canonicalPath(Name, Config.Roots.front());
    if (!sys::fs::is_regular_file(Path))
      return createStringError(
          "'" + Name +
          "' under 'verify: fixtures' is no file; its path starts from '" +
          displayPath(Config.Roots.front()) + "'");
    if (Path.find_first_of("\"\r\n") != std::string::npos)
      return createStringError("no #include can name '" + Name +
                               "' under 'verify: fixtures'; rename it");
    if (!is_contained(Paths, Path))
      Paths.push_back(std::move(Path));
  }
  return Paths;
}

/// The last of its files is the main one, and all others are included before.
static SourceFile asOneFile(const ParsedUnit &Unit) {
  const SourceFile &Source = Unit.File;
  std::vector<std::string> Files{Source.Path};
  if (Unit.Joined)
    Files.insert(Files.begin(), Unit.Joined->File.Path);
  append_range(Files, Unit.Fixtures);
  SourceFile Whole{Files.back(), Source.Directory, {}};
  copy_if(Source.Command, std::back_inserter(Whole.Command),
          [&](StringRef Flag) {
            return Flag != "--" &&
                   canonicalPath(Flag, Source.Directory) != Source.Path;
          });
  for (const std::string &Before : drop_end(Files))
    append_values(Whole.Command, "-include", Before);
  append_values(Whole.Command, "-x", "c++", Whole.Path);
  return Whole;
}

std::string Reparser::parse(ParsedUnit &Unit) {
  const FactEntry &Parsed = *parseFiles(asOneFile(Unit), Kept, Options).front();
  if (!Parsed.Failures.empty())
    return Parsed.Failures.front().Message;
  const auto Holds =
      decode<std::shared_ptr<Catalogue>>(Parsed.Catalogue.Bytes, Kept.root());
  for (const FactEntry *Part : Kept.chainOf(Parsed))
    noteLibraries(Part->Inputs, *Holds);
  Unit.Holds = Holds;
  return "";
}

void Reparser::joinUnitsFor(const Finding &Found) {
  const auto IsCallable = [&](const Origin &From) {
    return Project.calling(From.Trigger.Faulty);
  };
  if (any_of(Found.Origins, [&](const Origin &From) {
        return From.Trigger.Faulty.size() > 1 && IsCallable(From);
      }))
    return;
  unsigned Tried = 0;
  for (const Origin &From : Found.Origins) {
    const ArrayRef<PlannedCall> Calls = From.Trigger.Faulty;
    const ParsedUnit *First =
        Calls.size() > 1 ? Project.calling(Calls.front()) : nullptr;
    const ParsedUnit *Rest =
        First ? Project.calling(Calls.drop_front()) : nullptr;
    if (!Rest || any_of(ArrayRef{First, Rest}, [](const ParsedUnit *One) {
          return One->HasErrors || One->Joined || !One->Holds->IsCxx ||
                 One->Holds->Symbols.contains("main");
        }))
      continue;
    ParsedUnit Pair = *Rest;
    Pair.Joined = First;
    // Only what both include may come before both.
    erase_if(Pair.SharedIncludes, [&](const std::string &Includes) {
      return !is_contained(First->SharedIncludes, Includes);
    });
    if (parse(Pair).empty())
      return Project.add(std::move(Pair));
    if (++Tried == MaxPairsTried)
      return;
  }
}

void Reparser::addFixtures(ParsedUnit &Around, ArrayRef<std::string> Headers) {
  if (!Around.Holds->IsCxx || Around.HasErrors)
    return;
  for (const std::string &Header : Headers) {
    Around.Fixtures.push_back(Header);
    const std::string Failure = parse(Around);
    if (Failure.empty())
      continue;
    Around.Fixtures.pop_back();
    if (Around.FixtureError.empty())
      Around.FixtureError = "'" + displayPath(Header) +
                            "' was left out, as it does not compile after '" +
                            displayPath(Around.File.Path) + "' (" + Failure +
                            ")";
  }
}

} // namespace backend_tidy::verify
