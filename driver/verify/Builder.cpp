#include "driver/verify/Builder.h"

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

  std::string Compiler = {};
  SmallSetVector<const ParsedUnit *, 8> Linked = {};
  Words Objects = {}; ///< Of the steps that are done.
  bool HasVma = false;
};

static std::string firstErrorIn(StringRef Log) {
  for (const StringRef Line : split(Log, '\n'))
    if (Line.contains("error: "))
      return Line.split("error: ").second.str();
  return "";
}

/// The witness that the compiler's first error is in, or stems from.
static const Witness *blame(const WitnessFile &File, StringRef Path,
                            StringRef Log) {
  for (StringRef Line : split(Log, '\n'))
    if (unsigned Number; Line.consume_front((Path + ":").str()) &&
                         !Line.consumeInteger(10, Number) && File.at(Number))
      return File.at(Number);
  return nullptr;
}

bool Builder::include(Building &Now, const ParsedUnit *Added) {
  if (!Added || !Now.Linked.insert(Added))
    return true;
  if (Now.Linked.size() > MaxUnits)
    return Now.fail(
        "it needs more than " + Twine(MaxUnits) +
        " source files; name the built libraries with --link, or use --run");
  std::string Compiler;
  if (!Now.take(Toolchain::compilerOf(*Added), Compiler))
    return false;
  Now.Recipe.Compiled.push_back(Toolchain::compile(*Added, Compiler));
  return true;
}

bool Builder::start(Building &Now, ArrayRef<const ParsedUnit *> Also) {
  const WitnessFile &File = Now.Recipe.Source;
  const ParsedUnit &Around = *File.Held.front()->Around;
  std::string Source;
  if (!Now.take(Toolchain::compilerOf(Around), Now.Compiler) ||
      !Now.take(Cache.store(File.Text), Source))
    return false;
  Now.Linked.insert(&Around);
  Now.Recipe.Compiled = {Tools.compileWitness(Around, Now.Compiler, Source)};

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
    append_range(Now.Recipe.Compiled, Tools.compileProbe(Around, Now.Compiler));
  return all_of(Certain,
                [&](const ParsedUnit *One) { return include(Now, One); });
}

bool Builder::compile(Building &Now) {
  const std::string &Around = Now.Linked.front()->File.Path;
  const ArrayRef<Step> New =
      ArrayRef(Now.Recipe.Compiled).drop_front(Now.Objects.size());
  Status.show("building a witness for " + displayPath(Around) + ", from " +
              Twine(Now.Recipe.Compiled.size()) + " files");
  std::vector<std::shared_future<Product>> Jobs;
  for (const Step &One : New)
    Jobs.push_back(Workers.async([&] { return Cache.make(One); }));
  Workers.wait();
  Status.clear();
  for (const auto &[One, Job] : zip_equal(New, Jobs)) {
    const auto &[Object, Log] = Job.get();
    if (!Object.empty()) {
      Now.Objects.push_back(Object);
      continue;
    }
    const std::string &Source = One.Arguments.back();
    const bool IsWitness = Now.Objects.empty();
    Now.Blamed = IsWitness ? blame(Now.Recipe.Source, Source, Log) : nullptr;
    if (Now.Blamed)
      return Now.fail("the call that was written for it does not compile (" +
                      firstErrorIn(Log) + "); --keep leaves it to be mended");
    return Now.fail("'" + displayPath(IsWitness ? Around : Source) +
                    "' does not compile (" + firstErrorIn(Log) +
                    "); mend it, or change its flags under 'compile'");
  }
  return true;
}

/// Also adds what defines the symbols that neither the objects nor a library
/// do.
bool Builder::link(Building &Now) {
  // Paths in --link are relative to where the user is.
  Step Link{Step::Linker, canonicalPath("."), {Now.Compiler}};
  append_range(Link.Arguments, Now.Objects);
  append_range(Link.Arguments, Now.Recipe.LinkFlags);
  const auto [Path, Log] = Cache.make(Link);
  Now.Recipe.Path = Path;
  for (const StringRef Line : split(Log, '\n')) {
    StringRef Symbol = Line.split("undefined ").second.split("symbol: ").second;
    if (Symbol.empty())
      continue;
    Symbol.consume_front("__real_");
    const ParsedUnit *Defining = Project.defining(Symbol, *Now.Linked.front());
    if (!include(Now, Defining))
      return false;
    // Projects often leave VMA's implementation to a library or an excluded
    // file.
    if (const ParsedUnit *Including = Project.includingVma();
        !Defining && Including && Symbol.starts_with("vma") &&
        !std::exchange(Now.HasVma, true))
      Now.Recipe.Compiled.push_back(
          Toolchain::compileVma(*Including, Now.Compiler));
  }
  if (Path.empty() && Now.Objects.size() == Now.Recipe.Compiled.size())
    return Now.fail("the witness does not link (" + firstErrorIn(Log) +
                    "); --link adds libraries");
  return true;
}

Attempt Builder::build(ArrayRef<const Witness *> Held,
                       ArrayRef<const ParsedUnit *> Also) {
  Building Now{{{"", WitnessFile(Held, Project.interceptions())}}};
  bool GoesOn = start(Now, Also);
  while (GoesOn && Now.Objects.size() < Now.Recipe.Compiled.size())
    GoesOn = Now.take(Tools.linkFlags(Now.Linked.getArrayRef(),
                                      Project.interceptions()),
                      Now.Recipe.LinkFlags) &&
             compile(Now) && link(Now);
  return std::move(static_cast<Attempt &>(Now));
}

} // namespace backend_tidy::verify
