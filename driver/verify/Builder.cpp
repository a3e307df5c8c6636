#include "driver/verify/Builder.h"

#include "driver/verify/MissingSymbols.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace backend_tidy::verify {

/// A function that needs more is better run by the project's own tests.
constexpr size_t MaxUnits = 200;

struct Builder::Building : Attempt {
  bool fail(const Twine &Reason) {
    Failure = Reason.str();
    return false;
  }
  /// For what is not the code's doing.
  template <class Value> bool take(Expected<Value> Given, Value &Into) {
    Failure = toString(std::move(Given).moveInto(Into));
    IsMachinesFault = !Failure.empty();
    return !IsMachinesFault;
  }

  struct Job {
    Step Compiles;
    std::shared_future<Product> Made;
    /// Set if stand-ins may serve instead, should it not compile.
    const ParsedUnit *Optional = nullptr;
  };

  std::string Compiler = {};
  SmallSetVector<const ParsedUnit *, 8> Linked = {};
  std::vector<Job> Running = {};
  Words Objects = {};
  bool HasVma = false;
  bool HasVolk = false;
};

static std::string firstErrorIn(StringRef Log) {
  for (const StringRef Line : split(Log, '\n'))
    if (Line.contains("error: "))
      return Line.split("error: ").second.str();
  return "";
}

/// The witnesses that the compiler's errors are in, or stem from.
static SmallPtrSet<const Witness *, 2> blame(const WitnessFile &File,
                                             StringRef Path, StringRef Log) {
  SmallPtrSet<const Witness *, 2> Blamed;
  for (StringRef Line : split(Log, '\n'))
    if (unsigned Number; Line.consume_front((Path + ":").str()) &&
                         !Line.consumeInteger(10, Number) && File.at(Number))
      Blamed.insert(File.at(Number));
  return Blamed;
}

bool Builder::include(Building &Now, const ParsedUnit *Added, bool NeedsLines) {
  if (!Added || !Now.Linked.insert(Added))
    return true;
  std::string Compiler;
  if (!Now.take(Toolchain::compilerOf(*Added), Compiler))
    return false;
  const Step Compiles = Toolchain::compile(*Added, Compiler);
  if (std::string Built = NeedsLines ? "" : Toolchain::builtObjectOf(*Added);
      !Built.empty()) {
    Now.Recipe.Compiled.push_back(Compiles);
    Now.Objects.push_back(std::move(Built));
    return true;
  }
  if (Now.Recipe.Compiled.size() + Now.Running.size() > MaxUnits)
    return Now.fail("it needs more than " + Twine(MaxUnits) +
                    " source files; build the project first, name its "
                    "libraries under 'verify: link', or use --run");
  Now.Running.push_back(
      {Compiles, Jobs.compile(Compiles, Added), NeedsLines ? nullptr : Added});
  return true;
}

void Builder::add(Building &Now, const Step &Compiles, const ParsedUnit *Like) {
  Now.Running.push_back({Compiles, Jobs.compile(Compiles, Like)});
}

bool Builder::start(Building &Now, ArrayRef<const ParsedUnit *> Also) {
  const WitnessFile &File = Now.Recipe.Source;
  const Witness &First = *File.Held.front();
  const ParsedUnit &Around = *First.Around;
  std::string Source;
  if (!Now.take(Toolchain::compilerOf(Around), Now.Compiler) ||
      !Now.take(Cache.store(File.Text), Source))
    return false;
  Now.Linked.insert(&Around);
  if (Around.Joined)
    Now.Linked.set_union(ArrayRef{Around.Joined, Project.at(Around.File.Path)});
  add(Now,
      Tools.compileWitness(Around, Now.Compiler, Source, First.isSanitized()),
      First.isSanitized() ? nullptr : &Around);

  // The code on the path must be the project's, even if a library has it too.
  std::vector<const ParsedUnit *> Certain = Also;
  bool UsesProbes = false;
  for (const Witness *One : File.Held) {
    for (const Location &Step : One->From->Steps)
      Certain.push_back(Project.at(Step.File));
    append_range(Certain, One->Faulty.Needs);
    UsesProbes |=
        One->Faulty.UsesProbes || (One->Control && One->Control->UsesProbes);
  }
  if (UsesProbes)
    for (const Step &One : Tools.compileProbe(Around, Now.Compiler))
      add(Now, One);
  return all_of(Certain, [&](const ParsedUnit *One) {
    return include(Now, One, /*NeedsLines=*/true);
  });
}

bool Builder::awaitObjects(Building &Now) {
  for (const auto &[Compiles, Made, Optional] :
       std::exchange(Now.Running, {})) {
    const auto &[Object, Log] = Made.get();
    const std::string &Source = Compiles.Arguments.back();
    if (Object.empty() && Optional) {
      Now.Recipe.LeftOut.push_back(Source);
      continue;
    }
    const bool IsWitness = Now.Recipe.Compiled.empty();
    Now.Recipe.Compiled.push_back(Compiles);
    if (!Object.empty()) {
      Now.Objects.push_back(Object);
      continue;
    }
    if (IsWitness)
      Now.Blamed = blame(Now.Recipe.Source, Source, Log);
    if (!Now.Blamed.empty())
      return Now.fail("the call that was written for it does not compile (" +
                      firstErrorIn(Log) + "); --keep leaves it to be mended");
    return Now.fail(
        "'" + displayPath(IsWitness ? Now.Linked.front()->File.Path : Source) +
        "' does not compile (" + firstErrorIn(Log) +
        "); mend it, or change its flags under 'compile'");
  }
  return true;
}

bool Builder::link(Building &Now, std::set<std::string> &Undefined) {
  if (!Now.take(Tools.linkFlags(Now.Linked.getArrayRef(),
                                Project.interceptions(),
                                Now.Recipe.Source.Held.front()->isSanitized()),
                Now.Recipe.LinkFlags))
    return false;
  // Paths in --link are relative to where the user is.
  Step Link{Step::Linker, canonicalPath("."), {Now.Compiler}};
  append_range(Link.Arguments, Now.Objects);
  append_range(Link.Arguments, Now.Recipe.LinkFlags);
  const auto [Path, Log] = Cache.make(Link);
  Now.Recipe.Path = Path;
  Undefined.clear();
  for (const StringRef Line : split(Log, '\n'))
    if (StringRef Symbol =
            Line.split("undefined ").second.split("symbol: ").second;
        !Symbol.empty()) {
      Symbol.consume_front("__real_");
      Undefined.emplace(Symbol);
    }
  if (!Path.empty() || !Undefined.empty())
    return true;
  Now.IsMachinesFault = StringRef(Log).contains("asan");
  return Now.fail("the witness does not link (" + firstErrorIn(Log) + "); " +
                  (Now.IsMachinesFault
                       ? "install the compiler's runtime for AddressSanitizer"
                       : "'verify: link' and --link add libraries"));
}

bool Builder::includeDefinitions(Building &Now,
                                 const std::set<std::string> &Undefined) {
  for (const std::string &Symbol : Undefined) {
    const ParsedUnit *Defining = Project.defining(Symbol, *Now.Linked.front());
    if (!include(Now, Defining, /*NeedsLines=*/false))
      return false;
    if (Defining)
      continue;
    // Projects often leave these two to a library or an excluded file.
    if (const ParsedUnit *Including = Project.including(&Catalogue::VmaHeader);
        Including && Symbol.starts_with("vma") &&
        !std::exchange(Now.HasVma, true))
      add(Now, Toolchain::compileVma(*Including, Now.Compiler));
    if (const ParsedUnit *Including = Project.including(&Catalogue::VolkHeader);
        Including && Symbol.starts_with("volk") &&
        !std::exchange(Now.HasVolk, true))
      add(Now, Toolchain::compileVolk(*Including, Now.Compiler));
  }
  return true;
}

bool Builder::addStandIns(Building &Now,
                          const std::set<std::string> &Undefined) {
  Executable &Recipe = Now.Recipe;
  Recipe.StandIns = writeStandIns(Project, Undefined);
  Recipe.Missing.assign(Undefined.begin(), Undefined.end());
  std::string Source;
  if (!Now.take(Cache.store(Recipe.StandIns), Source))
    return false;
  add(Now, Tools.compileStandIns(Now.Compiler, Source));
  std::set<std::string> Left;
  return awaitObjects(Now) && link(Now, Left) &&
         (!Recipe.Path.empty() ||
          Now.fail("the witness does not link; 'verify: link' and --link add "
                   "libraries"));
}

Attempt Builder::build(ArrayRef<const Witness *> Held,
                       ArrayRef<const ParsedUnit *> Also) {
  Building Now{{{"", WitnessFile(Held, Project.interceptions())}}};
  std::set<std::string> Undefined;
  bool GoesOn = start(Now, Also);
  for (size_t Before = 0;
       GoesOn && Before != Now.Objects.size() + Now.Running.size();) {
    GoesOn = awaitObjects(Now) && link(Now, Undefined);
    Before = Now.Objects.size();
    GoesOn = GoesOn && includeDefinitions(Now, Undefined);
  }
  if (GoesOn && !Undefined.empty())
    addStandIns(Now, Undefined);
  return std::move(static_cast<Attempt &>(Now));
}

} // namespace backend_tidy::verify
