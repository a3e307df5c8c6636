// Turns the C names in configs/vulkan.yaml into the layer's table, at build
// time:  generate-sinks YAML OUTPUT
#include "checks/support/FieldPath.h"

#include <yaml-cpp/yaml.h>

#include <fstream>
#include <iomanip>
#include <iostream>
#include <regex>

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

/// Loops over each array on the field's path, down to one call of \p Method.
static void writeCheck(std::ostream &Out, const char *Method,
                       const YAML::Node &Need) {
  const std::string Field = Need["field"].Scalar();
  const auto Steps = backend_tidy::parseFieldPath(Field);
  // The innermost element, and the fields in it so far.
  std::string Holder;
  std::string Rest;
  if (Need["unless-null-descriptors"])
    Out << "  if (!HasNullDescriptors)\n";
  for (size_t Index = 0; Index < Steps.size(); ++Index) {
    const backend_tidy::FieldStep &Step = Steps[Index];
    Rest.append(Rest.empty() ? "" : ".").append(Step.Name);
    if (!Step.isPointer())
      continue;
    if (Need["descriptor-types"] && backend_tidy::isLastPointer(Steps, Index)) {
      Out << "  if (false";
      for (const YAML::Node &Type : Need["descriptor-types"])
        Out << " || " << Holder << "descriptorType == " << Type.Scalar();
      Out << ")\n";
    }
    const std::string Item = "In" + Rest;
    Out << "  for (const auto &" << Item << " : elements(" << Holder << Rest
        << ", " << (Step.isArray() ? Holder : "") << Step.Count << "))\n";
    Holder = Item + ".";
    Rest.clear();
  }
  Out << "    Seen." << Method << "(" << std::quoted(Rest) << ", " << Holder
      << Rest << ", " << std::quoted(Need["label"].Scalar()) << ", "
      << std::quoted(Need["vuid"].Scalar()) << ");\n";
}

static void writeCommand(std::ostream &Out, const std::string &Name,
                         const YAML::Node &Entry) {
  Out << "COMMAND(" << Name << ")\nCHECKS(" << Name << ", [](Call &Seen";
  for (const YAML::Node &Parameter : Entry["parameters"])
    Out << ", [[maybe_unused]] auto " << Parameter.Scalar();
  Out << ") {\n";
  for (const YAML::Node &Need : Entry["nonzero"])
    writeCheck(Out, "requireSize", Need);
  for (const YAML::Node &Need : Entry["nonnull"])
    writeCheck(Out, "requireHandle", Need);
  Out << "})\n";
}

static void writeTable(std::ostream &Out, const YAML::Node &Table) {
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
  for (const YAML::Node &Entry : Table["commands"])
    for (const YAML::Node &Name : Entry["names"])
      if (isVulkanName(Name.Scalar()))
        writeCommand(Out, Name.Scalar(), Entry);
  for (const char *Macro : Macros)
    Out << "#undef " << Macro << '\n';
  Out << "// NOLINT"
         "END(readability-identifier-naming)\n";
}

int main(int Count, char **Arguments) try {
  if (Count != 3)
    throw std::invalid_argument("usage: generate-sinks YAML OUTPUT");
  std::ofstream Out;
  Out.exceptions(std::ios::failbit | std::ios::badbit);
  Out.open(Arguments[2]);
  writeTable(Out, YAML::LoadFile(Arguments[1]));
  Out.close();
} catch (const std::exception &Failure) {
  std::cerr << "generate-sinks: " << Failure.what() << '\n';
  return 1;
}
