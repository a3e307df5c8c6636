#include "driver/init/Gates.h"

#include "driver/config/Embedded.h"
#include "driver/init/NewFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace backend_tidy::init {
namespace {

struct System {
  StringLiteral Name;
  StringLiteral Marker; ///< A file or folder that shows its use.
  StringLiteral Example = "";
  /// Where the example goes. Without one, the user adds it to the marker.
  StringLiteral OwnFile = "";
  StringLiteral Then = ""; ///< What is left for the user to do.
};

constexpr StringLiteral NameTheOwner =
    "Replace OWNER with the account that holds backend-tidy.";

constexpr auto Systems = std::to_array<System>(
    {{"GitHub Actions", ".github/workflows", "github.yml",
      ".github/workflows/backend-tidy.yml", NameTheOwner},
     {"GitLab CI", ".gitlab-ci.yml", "gitlab.yml", ".gitlab/backend-tidy.yml",
      "Add 'include: [local: .gitlab/backend-tidy.yml]' to .gitlab-ci.yml, and "
      "set the\nvariable BACKEND_TIDY_WHEEL to the address of the wheel."},
     {"pre-commit", ".pre-commit-config.yaml", "pre-commit.yaml", "",
      NameTheOwner},
     {"lintrunner", ".lintrunner.toml", "lintrunner.toml"},
     {"CircleCI", ".circleci"},
     {"Azure Pipelines", "azure-pipelines.yml"},
     {"Buildkite", ".buildkite"},
     {"Jenkins", "Jenkinsfile"}});

} // namespace

constexpr const char *AnyJob =
    "backend-tidy check --since origin/main --fail-on-incomplete";

static auto systemsIn(StringRef Root) {
  return to_vector(make_filter_range(Systems, [&](const System &One) {
    return sys::fs::exists(joinPath(Root, One.Marker));
  }));
}

void offerGates(const Configuration &Config) {
  const auto Used = systemsIn(Config.Roots.front());
  if (Used.empty())
    outs() << "To block only what a change introduces, run this in CI:\n  "
           << AnyJob << '\n';
  else
    outs() << "To block only what a change introduces, in "
           << join(map_range(Used, [](const System &One) { return One.Name; }),
                   " and ")
           << ":\n  backend-tidy init --gate\n";
}

/// Without the steps that end in a comment on what this project does not need.
static std::string exampleFor(const System &One, const Configuration &Config,
                              bool HasDatabase) {
  std::string Text;
  for (const StringRef Line : split(
           embeddedText(("docs/examples/" + One.Example).str()).rtrim(), '\n'))
    if ((HasDatabase || !Line.ends_with("# With a compilation database.")) &&
        (!Config.Torch.empty() || !Line.ends_with("# With 'compile: torch'.")))
      Text += Line.str() + "\n";
  return Text;
}

Error writeGates(const Configuration &Config, bool HasDatabase) {
  const std::string &Root = Config.Roots.front();
  const auto Used = systemsIn(Root);
  if (Used.empty())
    offerGates(Config);
  for (const System &One : Used) {
    if (One.Example.empty()) {
      outs() << "For " << One.Name << ", add a step that runs this, with the "
             << "whole history checked out:\n  " << AnyJob << "\n\n";
      continue;
    }
    const std::string Text = exampleFor(One, Config, HasDatabase);
    if (One.OwnFile.empty()) {
      outs() << "Add this to " << displayPath(joinPath(Root, One.Marker))
             << ":\n\n"
             << Text << '\n';
    } else if (Error Failed = writeIfAbsent(joinPath(Root, One.OwnFile), Text)
                                  .takeError()) {
      return Failed;
    }
    if (!One.Then.empty())
      outs() << One.Then << "\n\n";
  }
  return Error::success();
}

} // namespace backend_tidy::init
