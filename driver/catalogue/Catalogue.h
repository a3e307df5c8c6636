// What a witness needs to know of a translation unit after its AST is gone: how
// to spell its functions and types, and what it gives to the linker.
#pragma once

#include "checks/models/Torch.h"
#include "checks/support/Location.h"

#include "llvm/ADT/StringSet.h"

#include <deque>
#include <map>
#include <memory>
#include <set>

namespace backend_tidy {
struct ASTRuleContext;
} // namespace backend_tidy

namespace backend_tidy::verify {

struct CxxType;

/// A parameter, field or global variable.
struct Variable {
  std::string Name;
  const CxxType *Ty; ///< Of the referent, for a reference.
  bool IsReference = false;
  bool IsRvalueReference = false;
  bool IsConst = false;
  bool HasDefault = false;
  bool IsPublic = true;
  bool IsInherited = false;
};

struct Callable {
  enum Form : uint8_t {
    Function,
    Method,
    Constructor,
    Subject, ///< No function: a TensorImpl subclass, which is its object.
  };

  Form Is = Function;
  /// Qualified, with template arguments; for a method, its own name alone.
  std::string Spelling;
  /// The object comes first, for a constructor too.
  std::vector<Variable> Parameters = {};
  Variable Result = {};
  Location Declared = {};
  /// An override counts, as it is called through its interface.
  bool IsPublic = true;
  bool IsDefinedHere = false;
  flow::FunctionId Id = 0;
  bool IsInternal = false; ///< It is static, or in an unnamed namespace.
};

/// A function or a method of the project that gives objects of some class.
struct Maker {
  Callable By;
  /// The parameter through which it does, if not as its result.
  std::optional<unsigned> Output;
};

/// How the project calls one of its functions.
struct Usage {
  unsigned Calls = 0;
  /// How often it is the first or second method that changes a new object.
  unsigned AsFirstCall = 0, AsSecondCall = 0;
  /// For each argument, a literal that some call passes, if any does.
  std::vector<std::string> Literals;
  std::set<flow::FunctionId> Callers;
};

/// A symbol that a unit uses and does not define, as a stand-in must know it.
struct Import {
  /// All but the last are results of a function.
  enum Form : uint8_t {
    Number,
    Boolean,
    Pointer,
    Real,
    PlainObject,
    Object,
    Variable
  };

  Form Gives = Number;
  unsigned Bytes = 0; ///< Of an object or a variable, if that is known.
  bool Stops = false;
  bool MayGuard = false; ///< It is named like a check.
};

struct Class {
  std::vector<Variable> Fields;
  std::vector<Callable> Constructors; ///< Other than to copy or move.
  /// The public methods that change it, and take few arguments.
  std::vector<Callable> SetUps;
  std::vector<const CxxType *> Implementations; ///< Of an abstract class.
  std::vector<const CxxType *> Parents;         ///< Its public bases.
  unsigned Bases = 0;
  bool InProject = false;
  bool IsAggregate = false;
  bool IsAbstract = false;
  bool HasDefaultConstructor = false;
};

struct CxxType {
  enum Category : uint8_t {
    Other,
    Void,
    Boolean,
    Integer,
    Real,
    Enumeration,
    Handle, ///< Of Vulkan or VMA.
    Pointer,
    Function, ///< Its part is its result.
    Array,
    Record,
  };

  Category Kind = Other;
  std::string Spelling; ///< A name may follow it. Without `const`.
  std::string Name;     ///< Qualified, without template arguments.
  std::string Alias;    ///< The typedef that the source used.
  /// What it points to, or its elements, or its template arguments.
  std::vector<const CxxType *> Parts;
  /// An array's, or the first integer template argument or enumerator.
  int64_t Number = 0;
  /// The enumerator that is named after Vulkan, as in a list of backends.
  std::optional<int64_t> VulkanValue;
  const Class *Members = nullptr; ///< Null while a class is incomplete.
  bool IsTriviallyCopied = true;
  bool IsMovable = true; ///< Or can be copied instead.
  bool IsCopyable = true;
  std::string Key; ///< Equal for equal types, however they are spelled.
  /// As in Wrapper, if it is one.
  const CxxType *Held = nullptr;
  std::string Accessor;
};

/// A sink that no Vulkan layer sees, which the linker can wrap instead.
struct Interception {
  std::string Symbol;
  std::string Name;
  /// Built-in types that are passed as the real ones are.
  std::string Result;
  std::vector<std::string> Parameters;
  unsigned Argument = 0;
  std::string Structure = {}; ///< Empty where the argument is the size itself.
  model::Requirement Needs = {};
};

/// The types point to each other, so it stays where it is.
struct Catalogue {
  Catalogue() = default;
  Catalogue(const Catalogue &) = delete;
  Catalogue &operator=(const Catalogue &) = delete;

  [[nodiscard]] llvm::ArrayRef<Maker> makersOf(const CxxType &Ty) const {
    const auto Found = Makers.find(Ty.Key);
    if (Found == Makers.end())
      return {};
    return Found->second;
  }

  bool IsCxx = true;
  std::map<flow::FunctionId, Callable> Functions;
  /// One instantiation of each template among them, by where it is declared.
  std::map<Location, flow::FunctionId> Instantiations;
  std::map<std::string, std::vector<Maker>> Makers; ///< By CxxType::Key.
  /// The free functions that are named like a library's start-up.
  std::vector<Callable> StartUps;
  std::vector<Callable> Fixtures;
  std::map<flow::FunctionId, Usage> Usages;
  std::vector<Variable> GlobalHandles;
  std::deque<CxxType> Types;
  std::deque<Class> Classes;

  llvm::StringSet<> Symbols; ///< Those that it alone defines.
  std::map<std::string, Import> Imports;
  std::vector<Interception> Interceptions;
  model::TorchFacts Torch;
  /// The folder that libtorch's generated headers came from, if any did.
  std::string TorchHeaders;
  std::string VolkHeader;
  std::string VmaHeader;
  /// The commands that its version of VMA can be given, and whether that takes
  /// an instance.
  std::vector<std::string> VmaCommands;
  bool VmaTakesInstance = false;
  bool LoadsCommands = false; ///< It may call Vulkan through loaded pointers.
  bool UsesGlog = false;
  bool UsesGflags = false;
};

/// Fills in functions and types.
void describeDeclarations(const ASTRuleContext &Unit, Catalogue &Out);
/// Fills in usages and imports.
void describeUses(const ASTRuleContext &Unit, Catalogue &Out);
/// Fills in the libraries that the unit's \p Headers belong to.
void noteLibraries(llvm::ArrayRef<std::string> Headers, Catalogue &Out);
/// Fills in the rest.
void describeLinkage(const ASTRuleContext &Unit,
                     const model::Settings &Configured, Catalogue &Out);

} // namespace backend_tidy::verify
