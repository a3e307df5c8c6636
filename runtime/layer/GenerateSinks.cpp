// Turns the C names in configs/vulkan.yaml and the registry's rows into the
// layer's table, at build time:  generate-sinks YAML VULKAN_HEADER OUTPUT
#include "checks/support/FieldPath.h"
#include "checks/support/VulkanRegistry.h"

#include <yaml-cpp/yaml.h>

#include <fstream>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <regex>

using namespace backend_tidy::registry;

/// The names that a pattern such as `vk{A,B}` stands for.
static std::vector<std::string> expand(const std::string &Pattern) {
  static const std::regex Braces(R"(([^{]*)\{([^}]*)\}(.*))");
  std::smatch Parts;
  if (!std::regex_match(Pattern, Parts, Braces))
    return {Pattern};
  std::vector<std::string> Names;
  std::istringstream Choices(Parts.str(2) + ",");
  for (std::string Choice; std::getline(Choices, Choice, ',');)
    for (const std::string &Rest : expand(Choice + Parts.str(3)))
      Names.push_back(Parts.str(1) + Rest);
  return Names;
}

static bool isVulkanName(const std::string &Name) {
  static const std::regex Plain(R"([vV]k[A-Z]\w*)");
  return std::regex_match(Name, Plain);
}

static void writeStructure(std::ostream &Out, const std::string &Type,
                           const YAML::Node &Entry) {
  Out << "STRUCTURE(" << Type << ")\n";
  for (const YAML::Node &Field : Entry["nonzero"])
    Out << "FIELD(" << Type << ", " << Field["field"].Scalar() << ", "
        << std::quoted(Field["label"].Scalar()) << ", "
        << std::quoted(Field["vuid"].Scalar()) << ")\n";
  for (const YAML::Node &Chained : Entry["unless-chained"])
    Out << "EXEMPTION(" << Type << ", " << Chained.Scalar() << ")\n";
}

/// Loops over each array on the field's path, down to one check.
static void writeCheck(std::ostream &Out, const Row &Need) {
  const auto Steps = backend_tidy::parseFieldPath(Need.First);
  const std::span Types = descriptorTypesOf(Need.When);
  // The innermost element, and the fields in it so far.
  std::string Holder;
  std::string Rest;
  if (Need.Kind == Row::Nonnull && !Types.empty())
    Out << "  if (!HasNullDescriptors)\n";
  for (size_t Index = 0; Index < Steps.size(); ++Index) {
    const backend_tidy::FieldStep &Step = Steps[Index];
    const std::string Beside = Holder + Rest + (Rest.empty() ? "" : ".");
    Rest.append(Rest.empty() ? "" : ".").append(Step.Name);
    if (!Step.isPointer())
      continue;
    if (!Types.empty() && backend_tidy::isLastPointer(Steps, Index)) {
      Out << "  if (false";
      for (const int64_t Type : Types)
        Out << " || " << Beside << "descriptorType == " << Type;
      Out << ")\n";
    }
    const std::string Item = "In" + std::string(Step.Name);
    Out << "  for (const auto &" << Item << " : elements(" << Holder << Rest
        << ", " << (Step.isArray() ? Beside : "") << Step.Count << "))\n";
    Holder = Item + ".";
    Rest.clear();
  }
  if (Need.When == Condition::NoOverallocation)
    Out << "  if (!(" << Holder << "flags & " << OverallocationBit << "))\n";
  Out << "    Seen."
      << (Need.Kind == Row::Nonzero ? "requireSize" : "requireHandle") << "("
      << std::quoted(Rest) << ", " << Holder << Rest << ", "
      << std::quoted(Need.Second) << ", " << std::quoted(Need.Third) << ");\n";
}

static std::vector<std::string> wordsIn(const char *Text) {
  std::istringstream Words(Text);
  return {std::istream_iterator<std::string>(Words), {}};
}

/// The layer takes only a device's commands, and only those that \p Header
/// declares.
static void writeCommand(std::ostream &Out, const Row *Command,
                         const std::string &Header) {
  const std::vector<std::string> Parameters = wordsIn(Command->Second);
  if (Parameters[0] != "device" && Parameters[0] != "queue" &&
      Parameters[0] != "commandBuffer")
    return;
  for (const std::string &Name : wordsIn(Command->First)) {
    if (Header.find("PFN_" + Name + ")") == std::string::npos)
      continue;
    Out << "COMMAND(" << Name << ")\nCHECKS(" << Name << ", [](Call &Seen";
    for (const std::string &Parameter : Parameters)
      Out << ", [[maybe_unused]] auto " << Parameter;
    Out << ") {\n";
    for (const Row *Need = Command + 1;
         Need->Kind == Row::Nonzero || Need->Kind == Row::Nonnull; ++Need)
      writeCheck(Out, *Need);
    Out << "})\n";
  }
}

static void writeTable(std::ostream &Out, const YAML::Node &Table,
                       const std::string &Header) {
  const auto Macros = {"STRUCTURE", "FIELD", "EXEMPTION", "COMMAND", "CHECKS"};
  // Parameters have Vulkan's names.
  Out << "// NOLINT"
         "BEGIN(readability-identifier-naming)\n";
  for (const char *Macro : Macros)
    Out << "#ifndef " << Macro << "\n#define " << Macro << "(...)\n#endif\n";
  for (const YAML::Node &Entry : Table["structures"])
    for (const YAML::Node &Name : Entry["names"])
      if (isVulkanName(Name.Scalar()))
        writeStructure(Out, Name.Scalar(), Entry);
  for (const YAML::Node &Entry : Table["sinks"])
    for (const std::string &Name : expand(Entry["function"].Scalar()))
      if (isVulkanName(Name))
        Out << "COMMAND(" << Name << ")\n";
  for (const Row &One : Rows)
    if (One.Kind == Row::Command)
      writeCommand(Out, &One, Header);
  for (const char *Macro : Macros)
    Out << "#undef " << Macro << '\n';
  Out << "// NOLINT"
         "END(readability-identifier-naming)\n";
}

int main(int Count, char **Arguments) try {
  if (Count != 4)
    throw std::invalid_argument(
        "usage: generate-sinks YAML VULKAN_HEADER OUTPUT");
  std::ofstream Out;
  Out.exceptions(std::ios::failbit | std::ios::badbit);
  Out.open(Arguments[3]);
  std::ifstream Header(Arguments[2]);
  Header.exceptions(std::ios::failbit);
  writeTable(Out, YAML::LoadFile(Arguments[1]),
             {std::istreambuf_iterator<char>(Header), {}});
  Out.close();
} catch (const std::exception &Failure) {
  std::cerr << "generate-sinks: " << Failure.what() << '\n';
  return 1;
}
