// Writes the statements that make a call's input, and the call.
#pragma once

#include "driver/verify/Units.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/SaveAndRestore.h"

#include <set>

namespace backend_tidy::verify {

/// How the tensor that a trigger is about differs from an ordinary one.
enum class Skew : uint8_t {
  None,
  Gaps,
  Transposed,
  Offset,
  Cloned, ///< The call gets a copy of it.
};

/// The choices that the analysis leaves open.
struct Setting {
  const Trigger *Planned;
  /// These start as the trigger's.
  /// @{
  std::string Device = Planned->Device;
  std::string Destination = Planned->Destination;
  std::string Element = Planned->Element;
  /// @}
  /// Even where the CPU or the project could provide the tensor.
  bool UsesProbes = false;
  /// Tensors are not contiguous.
  bool IsStrided = false;
  /// Gives null global handles a value, as the project's start-up code would.
  bool SetsGlobals = false;
  /// The rank of tensors and the length of lists that are free, if not as
  /// usual.
  std::optional<std::pair<int64_t, int64_t>> Sizes = {};
  /// For the key of a choice, the first recipe to try; else that is 0.
  std::map<std::string, unsigned> Recipes = {};
  Skew Subject = Skew::None;

  /// Whether the fault shows in a comparison with a call on dense tensors.
  [[nodiscard]] bool comparesLayouts() const {
    return Planned->Shows == Symptom::StridesMatter ||
           Planned->Shows == Symptom::OffsetMatters;
  }
  [[nodiscard]] bool comparesValues() const {
    return comparesLayouts() || Planned->Shows == Symptom::ChangedArgument;
  }
};

/// A place where there are several recipes, such as the constructors and
/// factories of one class.
struct Choice {
  std::string Key;
  std::string Class; ///< As a fixture would spell it; may be empty.
  unsigned Taken;
  unsigned Count;
};

struct Body {
  std::vector<std::string> Lines;
  /// What matters of the input, in words.
  std::vector<std::string> Facts;
  std::set<std::string> Headers;
  /// Those that register the kernels that it relies on.
  std::vector<const ParsedUnit *> Needs;
  std::vector<Choice>
      Choices; ///< Those for an object's parts come before its own.
  std::vector<std::string> Fixtures;
  bool UsesProbes = false;
  bool HasTensors = false;
  /// It is a guess which argument gets the tensor that an earlier call gave.
  bool GuessesFlow = false;
};

/// Its functions that make a value return an expression for it, which is an
/// lvalue unless the value is a scalar, or nothing if they see no way.
class InputWriter {
public:
  /// Fails, with the reason, if some argument cannot be made.
  static llvm::Expected<Body> write(const Units &Project, const ParsedUnit &In,
                                    llvm::ArrayRef<PlannedCall> Calls,
                                    const Setting &Chosen);

private:
  using Code = std::optional<std::string>;

  InputWriter(const Units &Project, const ParsedUnit &In, const Setting &Chosen)
      : Project(Project), In(In), Holds(*In.Holds), Chosen(Chosen) {}

  // InputWriter.cpp: calls, variables and scalars.
  llvm::Error writeCall(const Callable &F, const InputSpec &Given, bool IsLast);
  /// Leaves the parameter that it fails for in Unmade.
  Code arguments(const Callable &F, const InputSpec &Given, int64_t Taker = -1);
  /// For a call that only sets things up. It passes the literals that the
  /// project does, and for one parameter perhaps a \p Fixed expression.
  Code
  setUpArguments(const Callable &F,
                 const std::pair<const Variable *, std::string> &Fixed = {});
  /// The index of the parameter that takes EarlierTensor, or else -1.
  int64_t chooseTaker(const Callable &F);
  Code argument(const Variable &For, const InputSpec &Given);
  Code make(const CxxType &Ty, const InputSpec &Given, llvm::StringRef Name);
  Code makeVariable(const CxxType &Ty, const InputSpec &Given,
                    llvm::StringRef Name);
  std::string makeNumber(const CxxType &Ty, const InputSpec &Given,
                         llvm::StringRef Name);
  Code makePointer(const CxxType &Ty, const InputSpec &Given,
                   llvm::StringRef Name);
  /// As the argument for a parameter by value, if \p Ty can be passed so.
  Code handOver(const CxxType &Ty, const Code &Value);
  /// Once \p Value is moved from, no other object may have it for its parent.
  std::string moved(const std::string &Value);
  /// \p Initializer follows the name directly.
  std::string declare(const llvm::Twine &Spelling, llvm::StringRef Name,
                      const llvm::Twine &Initializer);
  void add(const llvm::Twine &Line) { Out.Lines.push_back(Line.str()); }
  /// Takes back what \p Try has written if it fails.
  Code attempt(llvm::function_ref<Code()> Try);

  // InputContracts.cpp: checks of results.
  llvm::Error writeCheck(const Callable &F, llvm::StringRef Result);
  void inspectOutputs(const Callable &F, llvm::StringRef Result);
  llvm::Error writeCopy(const CxxType &Impl);
  /// Declares the values of \p Result, unless it is empty, and of \p Watched.
  std::string snapshot(llvm::StringRef Result,
                       llvm::ArrayRef<std::string> Watched);
  void writeComparison(llvm::StringRef Result);

  // InputRecipes.cpp: constructors, factories, set-up calls and fixtures.
  using Recipe = std::function<Code()>;
  /// Takes the first that can be written, from the setting's own on.
  Code choose(const std::string &Key, llvm::StringRef Spelling,
              llvm::ArrayRef<Recipe> Recipes);
  /// For a choice of two.
  bool takesAlternative(const std::string &Key);
  /// Tells the run which choice the next statement belongs to.
  void markStep();
  Code makeObject(const CxxType &Ty, const InputSpec &Given,
                  llvm::StringRef Name);
  std::vector<Recipe> constructorsOf(const CxxType &Ty, const InputSpec &Given,
                                     llvm::StringRef Name);
  std::vector<Recipe> recipesFor(const CxxType &Ty, const InputSpec &Given,
                                 llvm::StringRef Name);
  [[nodiscard]] bool isLikelier(const Callable &Left,
                                const Callable &Right) const;
  /// Gives the variable that holds the result; empty if there is none.
  std::string call(const Callable &F, llvm::StringRef Receiver,
                   llvm::StringRef Passed, llvm::StringRef Name);
  Code callMaker(const CxxType &Ty, const Maker &One, const InputSpec &Given,
                 llvm::StringRef Name);
  void setUp(const CxxType &Ty, llvm::StringRef Object);
  void chooseSetUp(const std::string &Key, llvm::StringRef Spelling,
                   llvm::ArrayRef<Callable> Offered, llvm::StringRef Receiver);
  Code callSetUps(llvm::ArrayRef<const Callable *> Calls,
                  llvm::StringRef Receiver);
  void runFixtures();
  Code callFixture(const Callable &Fixture);
  Code fromFixture(llvm::function_ref<bool(const CxxType &)> IsWanted);
  Code fromFixture(const CxxType &Ty, const InputSpec &Given);

  // InputObjects.cpp: the fields of classes, and arrays.
  /// With no \p Constructor, as an aggregate or by default.
  Code construct(const CxxType &Ty, const Callable *Constructor,
                 const InputSpec &Given, llvm::StringRef Name);
  /// \p Arguments has its parentheses or braces.
  std::string declareObject(const CxxType &Ty, llvm::StringRef Name,
                            const llvm::Twine &Arguments);
  Code listFields(const CxxType &Ty, const InputSpec &Given,
                  llvm::StringRef Name);
  void adjust(const std::string &Place, const CxxType &Ty,
              const InputSpec &Given, llvm::StringRef Name, bool IsUnset);
  void adjustTarget(const std::string &Place, const CxxType &Ty,
                    const InputSpec &Given, llvm::StringRef Name);
  void adjustFields(const std::string &Place, const CxxType &Ty,
                    const InputSpec &Given, bool IsUnset);
  /// Keeps \p Value, or what it points to, for the arguments of later calls.
  void remember(const CxxType &Ty, const std::string &Value);

  // InputLibraries.cpp: containers and wrappers.
  [[nodiscard]] static bool isLibraryValue(const CxxType &Ty);
  Code makeLibraryValue(const CxxType &Ty, const InputSpec &Given,
                        llvm::StringRef Name);
  Code makeList(const llvm::Twine &Spelling, const CxxType &Element,
                const InputSpec &Given, llvm::StringRef Name,
                llvm::StringRef Suffix = "");
  Code makeView(const CxxType &Ty, const InputSpec &Given,
                llvm::StringRef Name);
  Code makeKeyed(const CxxType &Ty, const InputSpec &Given,
                 llvm::StringRef Name);
  Code makeOwner(const CxxType &Ty, const InputSpec &Given,
                 llvm::StringRef Name);
  Code makeOptional(const CxxType &Ty, const InputSpec &Given,
                    llvm::StringRef Name);

  // InputHandles.cpp: Vulkan and VMA.
  /// Also true for Vulkan-Hpp's plain wrappers.
  [[nodiscard]] static bool isHandle(const CxxType &Ty);
  std::string makeHandle(llvm::StringRef Name);
  std::string makeAllocator();
  /// Only a device and its like: other null handles mean "not made yet".
  void fillIfNull(const std::string &Place, const CxxType &Ty);

  // InputTensors.cpp: PyTorch.
  [[nodiscard]] static bool isTorchValue(const CxxType &Ty);
  Code makeTorchValue(const CxxType &Ty, const InputSpec &Given,
                      llvm::StringRef Name);
  std::string makeTensor(const InputSpec &Given, llvm::StringRef Name);
  /// For a witness that compares values.
  std::string makeCounting(const InputSpec &Given, llvm::StringRef Name);
  [[nodiscard]] std::string elementFor(const InputSpec &Given) const;
  std::string deviceFor(const InputSpec &Given);
  /// The variable of a probe device; empty where real tensors can be had.
  std::string provide(llvm::StringRef Device, bool LacksStorage = false);

  const Units &Project;
  const ParsedUnit &In;
  const Catalogue &Holds;
  const Setting &Chosen;
  Body Out;
  const Variable *Unmade = nullptr;
  /// The arguments that the last call was free to write to.
  std::vector<std::string> Outputs;
  std::string FirstTensor;
  /// Where values are compared: the call's tensors, the one that the trigger is
  /// about, and the snapshot to compare with.
  std::vector<std::string> Tensors;
  std::string Subject, Expectation;
  /// The tensor that the call before has given, and the same while the argument
  /// that is to take it is made.
  std::string EarlierTensor, HandedTensor;
  bool IsOptional = false; ///< The value at hand lies in an optional.
  /// The functions under test, which are no set-up.
  std::vector<flow::FunctionId> Planned;
  std::string Making; ///< The key of the innermost choice at hand.
  unsigned RecipesWritten = 0;
  llvm::SmallPtrSet<const Callable *, 4> OpenFixtures;

  struct Declared {
    std::set<std::string> Names;
    /// Devices and allocators, which all arguments share.
    std::map<std::string, std::string> Shared;
    /// What earlier calls have touched, with its class.
    std::vector<std::pair<const CxxType *, std::string>> Objects;
    /// Objects that others may be made from, by the key of their type.
    struct Parent {
      std::string Value;
      bool IsPart; ///< It was made for another.
    };
    std::map<std::string, Parent> Parents;
    std::string LastStep;
    std::set<std::string> Borrowed; ///< Not to be moved from.
    std::set<std::string> OnHeap;   ///< And without an owner so far.
  } Scope;
  llvm::SetVector<llvm::StringRef> UnderConstruction; ///< The types' keys.
};

/// What \p Ty points to or wraps, or else itself.
const CxxType &targetOf(const CxxType &Ty);
/// The expression for what \p Value, of the type \p Ty, is or leads to.
std::optional<std::string>
unwrap(const CxxType &Ty, std::string Value,
       llvm::function_ref<bool(const CxxType &)> IsWanted);
bool takesOnlyTensor(const Maker &One);
/// As a string literal.
std::string stringLiteral(llvm::StringRef Text);
/// Advice to write a fixture for \p Class, or if that is empty, one that runs
/// first.
std::string fixtureAdvice(llvm::StringRef Class, const ParsedUnit &Around);

/// The length of a list: as given, or else enough for the elements given.
int64_t lengthOf(const InputSpec &List, int64_t IfFree);

} // namespace backend_tidy::verify
