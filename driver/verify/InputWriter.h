// Writes the statements that make a call's input, and the call.
#pragma once

#include "driver/verify/Units.h"

#include "llvm/ADT/SetVector.h"

#include <set>

namespace backend_tidy::verify {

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
};

struct Body {
  std::vector<std::string> Lines;
  /// What matters of the input, in words.
  std::vector<std::string> Facts;
  std::set<std::string> Headers;
  /// Those that register the kernels that it relies on.
  std::vector<const ParsedUnit *> Needs;
  bool UsesProbes = false;
  bool HasTensors = false;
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
      : Project(Project), Holds(*In.Holds), Chosen(Chosen) {}

  // InputWriter.cpp: calls, variables and scalars.
  llvm::Error writeCall(const Callable &F, const InputSpec &Given, bool IsLast);
  /// Leaves the parameter that it fails for in Unmade.
  Code arguments(const Callable &F, const InputSpec &Given);
  Code argument(const Variable &For, const InputSpec &Given);
  Code make(const CxxType &Ty, const InputSpec &Given, llvm::StringRef Name);
  Code makeVariable(const CxxType &Ty, const InputSpec &Given,
                    llvm::StringRef Name);
  std::string makeNumber(const CxxType &Ty, const InputSpec &Given,
                         llvm::StringRef Name);
  Code makePointer(const CxxType &Ty, const InputSpec &Given,
                   llvm::StringRef Name);
  /// As the argument for a parameter by value, if \p Ty can be passed so.
  [[nodiscard]] Code handOver(const CxxType &Ty, const Code &Value) const;
  /// \p Initializer follows the name directly.
  std::string declare(const llvm::Twine &Spelling, llvm::StringRef Name,
                      const llvm::Twine &Initializer);
  void add(const llvm::Twine &Line) { Out.Lines.push_back(Line.str()); }
  /// Takes back what \p Try has written if it fails.
  Code attempt(llvm::function_ref<Code()> Try);

  // InputContracts.cpp: checks of results.
  llvm::Error writeCheck(const Callable &F, llvm::StringRef Result);
  llvm::Error writeCopy(const CxxType &Impl);

  // InputObjects.cpp: classes and arrays.
  Code makeObject(const CxxType &Ty, const InputSpec &Given,
                  llvm::StringRef Name);
  Code construct(const CxxType &Ty, const InputSpec &Given,
                 llvm::StringRef Name);
  /// \p Arguments has its parentheses or braces.
  std::string declareObject(const CxxType &Ty, llvm::StringRef Name,
                            const llvm::Twine &Arguments);
  Code callConstructor(const CxxType &Ty, llvm::StringRef Name);
  Code callFactory(const CxxType &Ty, const Callable &Factory,
                   llvm::StringRef Name);
  Code listFields(const CxxType &Ty, const InputSpec &Given,
                  llvm::StringRef Name);
  void adjust(const std::string &Place, const CxxType &Ty,
              const InputSpec &Given, llvm::StringRef Name, bool IsUnset);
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
  std::string deviceFor(const InputSpec &Given);
  /// The variable of a probe device; empty where real tensors can be had.
  std::string provide(llvm::StringRef Device, bool LacksStorage = false);

  const Units &Project;
  const Catalogue &Holds;
  const Setting &Chosen;
  Body Out;
  const Variable *Unmade = nullptr;
  std::string FirstTensor;

  struct Declared {
    std::set<std::string> Names;
    /// Devices and allocators, which all arguments share.
    std::map<std::string, std::string> Shared;
    /// What earlier calls have touched, with its class.
    std::vector<std::pair<const Class *, std::string>> Objects;
    std::set<std::string> Borrowed; ///< Not to be moved from.
    std::set<std::string> OnHeap;   ///< And without an owner so far.
  } Scope;
  llvm::SmallSetVector<const Class *, 8> UnderConstruction;
};

/// The length of a list: as given, or else enough for the elements given.
int64_t lengthOf(const InputSpec &List, int64_t IfFree);

} // namespace backend_tidy::verify
