#include "driver/facts/Encoding.h"

#include "checks/runner/RuleRunner.h"
#include "driver/cache/Archive.h"
#include "driver/catalogue/Catalogue.h"
#include "driver/facts/FactEntry.h"
#include "driver/facts/ShaderResults.h"
#include "driver/parse/Python.h"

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
         IsConstructor, InProject, IsUndeclared);
DESCRIBE(flow::Instruction, Code, Operator, Width, A, B, Immediate);
DESCRIBE(flow::Callback, Argument, Id);
DESCRIBE(flow::Call, Callee, Arguments, Where, Extent, Position, Target, Slot,
         IsAnyInSlot, Callbacks, Constructed, IsAddressOnly, IsProbe, IsInert,
         InMacros);
DESCRIBE(flow::Binding, Slot, Id, LibraryName);
DESCRIBE(flow::Function, Interface, Where, Code, Calls, Names, Statements, Bindings,
         SlotCopies, IsOverride, IsPublic, IsInternal, IsBroken, IsWritten, UsesUndeclared,
         Index, Variant);
DESCRIBE(Note, Where, Message);
DESCRIBE(flow::LostCode, Where, End, Kind, Function, Declared, What, Errors);
DESCRIBE(flow::Mention, Name, Qualifier, IsMember);
DESCRIBE(flow::Unit, Functions, Mentions, Losses, IsLost);
DESCRIBE(model::Kernel, Id, Operator, DispatchKey, Mutable, IsGenerated);
DESCRIBE(model::TorchFacts, Kernels, Bindings, Schemas, Enumerators);
DESCRIBE(model::Requirement, Field, Label, Vuid, DescriptorTypes,
         AllowsNullDescriptors, ExemptingFlags);

DESCRIBE(InputSpec, Number, Kind, Parts);
DESCRIBE(PlannedCall, Id, Function, Declared, Arguments);
DESCRIBE(KernelInput, Parameters, Elements);
DESCRIBE(KernelTrigger, Defines, IncludeFolders, Constants, Faulty, Control, Buffer,
         NeedsData);
DESCRIBE(Trigger, Shows, Vuid, Faulty, Control, Device, Destination, Element,
         Method, Field, Owner, Uses, Subject, Kinds, Checks, Operators,
         Argument, Kernel, Obstacle);
DESCRIBE(Edit, File, Offset, Replaces, Text);
DESCRIBE(Fix, Description, Edits, IsSafe);
DESCRIBE(Origin, Function, Declared, Steps, Message, Input, Notes, Fingerprint,
         Conditions, Planned, InMacros);
DESCRIBE(CallSite, Extent, Callee, Function);

DESCRIBE(verify::Variable, Name, Ty, IsReference, IsRvalueReference, IsConst,
         HasDefault, IsPublic, IsInherited);
DESCRIBE(verify::Callable, Is, Spelling, Parameters, Result, Declared, IsPublic,
         IsDefinedHere, Id, IsInternal);
DESCRIBE(verify::Maker, By, Output);
DESCRIBE(verify::Usage, Calls, AsFirstCall, AsSecondCall, Literals, Callers);
DESCRIBE(verify::Import, Gives, Bytes, Stops, MayGuard);
DESCRIBE(verify::Class, Members, Constructors, SetUps, Implementations, Parents, Bases,
         InProject, IsAggregate, IsAbstract, HasDefaultConstructor);
DESCRIBE(verify::CxxType, Kind, Spelling, Name, Alias, Parts, Number, VulkanValue, Members,
         IsTriviallyCopied, IsMovable, IsCopyable, Key, Held, Accessor);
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
    auto &[IsCxx, Functions, Instantiations, Makers, StartUps, Fixtures, Usages,
           GlobalHandles, Types, Classes, Symbols, Imports, Interceptions,
           Torch, TorchHeaders, VolkHeader, VmaHeader, VmaCommands,
           VmaTakesInstance, LoadsCommands, UsesGlog, UsesGflags] = Whole;
    With.declare(Types);
    With.declare(Classes);
    With(IsCxx, Functions, Instantiations, Makers, StartUps, Fixtures, Usages,
         GlobalHandles, Types, Classes, Symbols, Imports, Interceptions, Torch,
         TorchHeaders, VolkHeader, VmaHeader, VmaCommands, VmaTakesInstance,
         LoadsCommands, UsesGlog, UsesGflags);
  }
};

DESCRIBE(Facts, Code, Torch, Findings, Reported, Silences);
DESCRIBE(Incomplete, Where, Kind, Message, Advice, Cause, Rule, Function,
         Source, Affected, Version);
DESCRIBE(Coverage, Functions, FunctionsSkipped, FunctionsOpaque, Sinks,
         SinksUnfinished);
DESCRIBE(Results, Findings, Unchecked, Covered, Sinks, Others, Functions,
         CallersOfUndefined, Reasons, Hints);
DESCRIBE(PythonResults, Findings, Failure, Suppressed);
DESCRIBE(ShaderResults, Findings, Failure, Included, Consulted, Stamp,
         IsInPart);
DESCRIBE(KernelCall, Name, Arguments, IsNative, SetsDevice);
DESCRIBE(KernelCalls, Calls, Defined);
DESCRIBE(flow::Cutoff, Kind, In, Where, HiddenOrigin);
DESCRIBE(SinkResult, Sink, Origins, Leads, Cutoffs, FieldsCut, IsOpen, Reasons,
         Hints, Steps);
DESCRIBE(SearchRecord, Conclusions, Places, Age);

DESCRIBE(SharedPCH, Spellings, Roots);
DESCRIBE(SharingPlan::NewPCH, Wanted, Number, Base, User);
DESCRIBE(SharingPlan::Use, PCH, Views, OwnBytes);
DESCRIBE(SharingPlan, PCHs, Files);

template <> struct Fields<Blob> {
  static void transfer(Archive &With, Blob &Whole) {
    With.transferBytes(Whole.Bytes);
  }
};

DESCRIBE(EntryId, Key, Stamp);
DESCRIBE(FactEntry, Name, Consulted, Source, Preamble, Base, Suited, Headers,
         Views, Inputs, Failures, Stubs, Facts, Catalogue);
DESCRIBE(ProjectIndex, Stamp, Rules, Files);

} // namespace backend_tidy::cache

namespace backend_tidy {

template <class Value> std::string encode(const Value &Whole, StringRef Root) {
  cache::Archive Writer(Root);
  // A writer changes nothing.
  Writer(const_cast<Value &>(Whole));
  return Writer.takeBytes();
}

template <class Value>
std::optional<Value> tryDecode(StringRef Bytes, StringRef Root) {
  Value Whole;
  cache::Archive Reader(Root, Bytes);
  Reader(Whole);
  return Reader.hasReadAll() ? std::optional(std::move(Whole)) : std::nullopt;
}

#define KEEP(Value)                                                            \
  template std::string encode<Value>(const Value &, StringRef);                \
  template std::optional<Value> tryDecode<Value>(StringRef, StringRef)

KEEP(FactEntry);
KEEP(std::list<FactEntry>);
KEEP(Facts);
KEEP(std::shared_ptr<verify::Catalogue>);
KEEP(SharingPlan);
KEEP(Results);
KEEP(SearchCache);
KEEP(PythonResults);
KEEP(ShaderResults);
KEEP(KernelCalls);
KEEP(ProjectIndex);

} // namespace backend_tidy
