// A scratch project for a test, in which the real programs are run.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/JSON.h"

#include <gmock/gmock.h>

#include <string>
#include <vector>

namespace backend_tidy::tests {

using Strings = std::vector<std::string>;

struct Outcome {
  int Status;
  std::string Out;
  std::string Err;

  [[nodiscard]] llvm::json::Object json() const;
  [[nodiscard]] llvm::json::Array findings() const;
  /// "path:line" of each warning in text output, with " rule" if asked.
  [[nodiscard]] Strings places(bool WithRule = false) const;
  /// The function of each origin in JSON output.
  [[nodiscard]] Strings origins() const;
  /// "path:line verdict" of each finding in JSON output.
  [[nodiscard]] Strings verdicts() const;
  /// "path:line reason" of each entry under `incomplete` in JSON output.
  [[nodiscard]] Strings incomplete() const;
  /// A count under `coverage` in JSON output.
  [[nodiscard]] int64_t coverage(llvm::StringRef Key) const;
  /// A key of the evidence for a finding in JSON output.
  [[nodiscard]] std::string evidence(llvm::StringRef Key,
                                     size_t Index = 0) const;
};

/// A line that ends in `// expect: RULE, DETAILS`.
struct Expectation {
  std::string Place; ///< "file:line rule"
  std::string Details;
};

inline constexpr const char *VmaFolder = BUILD_FOLDER "/vma/include";

class Project {
public:
  /// Starts with empty compile flags.
  Project();
  Project(const Project &) = delete;
  Project &operator=(const Project &) = delete;
  ~Project();

  [[nodiscard]] std::string path(llvm::StringRef Name) const;
  void write(llvm::StringRef Name, const llvm::Twine &Text) const;
  [[nodiscard]] std::string read(llvm::StringRef Name) const;
  void remove(llvm::StringRef Name) const;
  /// Copies a file, or the files of a folder.
  void copy(llvm::StringRef From) const;
  /// Replaces the first \p Old, which must be there.
  void edit(llvm::StringRef Name, llvm::StringRef Old,
            llvm::StringRef New) const;
  [[nodiscard]] std::vector<Expectation> expectations() const;
  /// Whether a file includes VMA, which this machine does not have.
  [[nodiscard]] bool lacksVma() const;
  void configure(const llvm::Twine &Yaml) const {
    write(".backend-tidy.yaml", Yaml);
  }

  /// Commands have a cache of the project's own.
  [[nodiscard]] Outcome execute(const Strings &Command) const;
  /// Runs \p Script in bash, with the build's programs on the PATH and an
  /// identity for git. It stops at the first command that fails.
  [[nodiscard]] Outcome shell(const llvm::Twine &Script) const;
  /// As shell(), for a script that must succeed. Returns its output.
  std::string prepare(const llvm::Twine &Script) const;
  /// Lists \p Files in build/compile_commands.json, each with \p Command.
  void listInDatabase(const Strings &Files,
                      const Strings &Command = {"c++"}) const;
  /// Runs backend-tidy.
  [[nodiscard]] Outcome run(Strings Arguments) const;
  [[nodiscard]] Outcome check(Strings Arguments = {}) const;
  /// With JSON output.
  [[nodiscard]] Outcome verify(Strings Arguments = {}) const;
  /// Runs clang-tidy with the plugin, which may need $PLUGIN_PRELOAD.
  [[nodiscard]] Outcome tidy(Strings Arguments) const;

private:
  std::string Folder;
};

/// \p Pattern, with its {0} from 0 up, and {1} one further.
std::string repeated(const char *Pattern, unsigned Count);

/// Names a test after its parameter.
std::string nameOfCase(const testing::TestParamInfo<std::string> &Info);

/// A line that gives a file `Floats` and `ALLOCATE(bytes)`, a sink at each use.
inline constexpr llvm::StringLiteral Prelude =
    "#include \"" SOURCE_FOLDER "/testdata/cases/allocate.h\"\n";

/// A backend with one sink, one guarded caller and one that is not.
void writeBackend(const Project &Into);

} // namespace backend_tidy::tests
