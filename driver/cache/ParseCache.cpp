#include "driver/cache/ParseCache.h"

#include "driver/Files.h"
#include "driver/cache/Archive.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace backend_tidy::cache {

// clang-format off
DESCRIBE(Location, File, Line, Column);
DESCRIBE(Span, First, Last);
DESCRIBE(flow::IntegerType, Bits, Signed);
DESCRIBE(flow::Type, Kind, Width, IsReference, IsMutable, Name, Element, Extent,
         Alias);
DESCRIBE(flow::Parameter, Name, Type);
DESCRIBE(flow::Signature, Id, Name, Class, Parameters, Result, Index, HasObject,
         IsConstructor, InProject);
DESCRIBE(flow::Instruction, Code, Operator, Width, A, B, Immediate);
DESCRIBE(flow::Callback, Argument, Id);
DESCRIBE(flow::Call, Callee, Arguments, Where, Extent, Position, Target, Slot,
         IsAnyInSlot, Callbacks, Constructed, IsAddressOnly, IsProbe);
DESCRIBE(flow::Binding, Slot, Id);
DESCRIBE(flow::Function, Interface, Where, Code, Calls, Names, Bindings,
         SlotCopies, IsOverride, IsPublic, IsBroken, Index);
DESCRIBE(flow::Unit, Functions, UnparsedNames, HasErrors);
DESCRIBE(model::Kernel, Id, Operator, DispatchKey);
DESCRIBE(model::TorchFacts, Kernels, Enumerators);
DESCRIBE(model::Requirement, Field, Label, Vuid, DescriptorTypes,
         AllowsNullDescriptors);

DESCRIBE(Datum, Number, Kind, Parts);
DESCRIBE(PlannedCall, Id, Function, Declared, Arguments);
DESCRIBE(Trigger, Shows, Vuid, Faulty, Control, Device, Destination, Element,
         Method, Field, Obstacle);
DESCRIBE(Note, Where, Message);
DESCRIBE(Edit, File, Offset, Replaces, Text);
DESCRIBE(Fix, Description, Edits, KeepsBehaviour);
DESCRIBE(Origin, Function, Declared, Steps, Message, Input, Notes, Fingerprint,
         Conditions, Planned);
DESCRIBE(CallSite, Extent, Callee, Function);

DESCRIBE(verify::Variable, Name, Ty, IsReference, IsRvalueReference, IsConst,
         HasDefault, IsPublic, IsInherited);
DESCRIBE(verify::Callable, Is, Spelling, Parameters, Result, Declared, IsPublic,
         IsDefinedHere);
DESCRIBE(verify::Class, Members, Constructors, Source, Factory, Implementation, Bases,
         InProject, IsAggregate, IsAbstract, HasDefaultConstructor);
DESCRIBE(verify::Type, Kind, Spelling, Name, Alias, Parts, Number, Members,
         IsTriviallyCopied);
DESCRIBE(verify::Interception, Symbol, Name, Result, Parameters, Argument,
         Structure, Needs);
// clang-format on

template <> struct Fields<Finding> {
  static void transfer(Archive &With, Finding &Whole) {
    // A verdict is never kept.
    auto &[Rule, Where, Function, Origins, Fixes, Fingerprint, FollowsPath,
           Verified] = Whole;
    With(Rule, Where, Function, Origins, Fixes, Fingerprint, FollowsPath);
  }
};

template <> struct Fields<verify::Catalogue> {
  static void transfer(Archive &With, verify::Catalogue &Whole) {
    auto &[IsCxx, Functions, GlobalHandles, Types, Classes, Symbols,
           Interceptions, Torch, TorchHeaders, VmaHeader, LoadsCommands,
           UsesGlog, UsesGflags] = Whole;
    With.declare(Types);
    With.declare(Classes);
    With(IsCxx, Functions, GlobalHandles, Types, Classes, Symbols,
         Interceptions, Torch, TorchHeaders, VmaHeader, LoadsCommands, UsesGlog,
         UsesGflags);
  }
};

DESCRIBE(Facts, Code, Torch, Findings, Reported);
DESCRIBE(Gap, Where, Reason);
DESCRIBE(ParsedFile, Gathered, Failure, Inputs, HeaderBodies, Catalogue,
         Consulted);

static std::string keyOf(Store &Cache, const ParseJob &Wanted) {
  static const std::string Program =
      sys::fs::getMainExecutable(nullptr, nullptr);
  const auto &[File, Config, Rules, KnownBodies, WantsCatalogue] = Wanted;
  auto Parts = to_vector_of<std::string>(KnownBodies.keys());
  sort(Parts);
  append_values(Parts, Cache.stamp(Program), compilerEnvironment(), Config.Text,
                File.Path, File.Directory, itostr(WantsCatalogue));
  append_range(Parts, File.Command);
  append_range(Parts, Config.Roots);
  for (const Rule *Enabled : Config.Rules)
    Parts.emplace_back(Enabled->Name);
  return join(Parts, StringRef("\0", 1));
}

static std::string stampOf(Store &Cache, ArrayRef<std::string> Paths) {
  std::string All;
  for (const std::string &Path : Paths)
    All += Cache.stamp(Path) + '\n';
  return hashOf(All);
}

ParsedFile parseWith(Store &Cache, const ParseJob &Wanted) {
  const std::string Path = Cache.entry(keyOf(Cache, Wanted), ".facts");
  const std::string Kept = readFile(Path).value_or("");
  std::string Stamp;
  if (const auto [Checksum, Bytes] = StringRef(Kept).split('\n');
      Checksum == hashOf(Bytes)) {
    ParsedFile Earlier;
    Archive Reader(Bytes);
    Reader(Stamp, Earlier);
    if (Stamp == stampOf(Cache, Earlier.Consulted))
      return Earlier;
  }

  ParsedFile Parsed = parse(Wanted);
  // A failure's message depends on where the user is.
  if (Parsed.Failure)
    return Parsed;
  Stamp = stampOf(Cache, Parsed.Consulted);
  Archive Writer;
  Writer(Stamp, Parsed);
  consumeError(writeFile(Path, hashOf(Writer.bytes()) + "\n" + Writer.bytes()));
  return Parsed;
}

} // namespace backend_tidy::cache
