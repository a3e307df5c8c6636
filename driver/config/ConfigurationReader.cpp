#include "driver/config/ConfigurationReader.h"

#include "checks/support/FieldPath.h"
#include "driver/config/Embedded.h"
#include "driver/config/InputError.h"
#include "driver/config/RuleSelection.h"
#include "driver/config/Spelling.h"
#include "driver/support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

#include <yaml-cpp/yaml.h>

using namespace llvm;
using YAML::Node;

namespace backend_tidy {

constexpr size_t MaxBytes = size_t{1} << 20;
constexpr unsigned MaxDepth = 16;
/// An alias counts as what it stands for.
constexpr unsigned MaxValues = 100'000;

[[noreturn]] static void fail(const Node &At, const Twine &Message) {
  throw YAML::Exception(At.Mark(), Message.str());
}

template <class T> static T require(const Node &At, Expected<T> Made) {
  if (!Made)
    fail(At, toString(Made.takeError()));
  return std::move(*Made);
}

static std::string text(const Node &Value) {
  if (!Value.IsScalar())
    fail(Value, "expected a single word or a quoted text here");
  return StringRef(Value.Scalar()).trim().str();
}

static bool boolean(const Node &Value) {
  if (bool Read = false;
      YAML::convert<bool>::decode(Node(StringRef(text(Value)).lower()), Read))
    return Read;
  fail(Value, "expected true or false, not '" + text(Value) + "'");
}

static unsigned number(const Node &Value) {
  if (unsigned Read = 0; to_integer(text(Value), Read, /*Base=*/10))
    return Read;
  fail(Value, "expected a whole number from 0 up, not '" + text(Value) + "'");
}

/// A single value counts as a list of one, and empty items do not count.
static std::vector<Node> items(const Node &Value) {
  if (!Value.IsSequence())
    return {Value};
  std::vector<Node> Items;
  for (const Node &Item : Value)
    if (!Item.IsNull() && !(Item.IsScalar() && text(Item).empty()))
      Items.push_back(Item);
  return Items;
}

static void
forEachEntry(const Node &Map,
             function_ref<void(const Node &Key, const Node &Value)> Visit) {
  if (!Map.IsMap())
    fail(Map,
         "expected 'key: value' entries here, with a space after the colon");
  StringSet<> Seen;
  for (const auto &Entry : Map) {
    if (!Seen.insert(text(Entry.first)).second)
      fail(Entry.first,
           "'" + text(Entry.first) + "' is given twice; join the two");
    Visit(Entry.first, Entry.second);
  }
}

using Reader = std::function<void(const Node &)>;

static void
readMap(const Node &Map,
        std::initializer_list<std::pair<StringRef, Reader>> Readers) {
  forEachEntry(Map, [&](const Node &Key, const Node &Value) {
    const auto *Found =
        find_if(Readers, [&](const auto &R) { return R.first == text(Key); });
    if (Found == Readers.end())
      fail(Key,
           unknownName("key", text(Key),
                       to_vector_of<StringRef>(make_first_range(Readers))));
    if (!Value.IsNull())
      Found->second(Value);
  });
}

static Reader into(std::string &Field) {
  return [&Field](const Node &Value) { Field = text(Value); };
}

static Reader into(bool &Field) {
  return [&Field](const Node &Value) { Field = boolean(Value); };
}

template <class T> static Reader into(std::vector<T> &List) {
  return [&List](const Node &Value) {
    for (const Node &Item : items(Value))
      if constexpr (std::is_same_v<T, std::string>)
        List.push_back(text(Item));
      else if constexpr (std::is_integral_v<T>)
        List.push_back(number(Item));
      else
        List.push_back(require(Item, T::create(text(Item))));
  };
}

static Reader eachItem(Reader Read) {
  return [Read = std::move(Read)](const Node &Value) {
    for_each(items(Value), Read);
  };
}

static model::Storage storage(const Node &Value) {
  const std::array<StringRef, 3> Names{"none", "placeholder", "real"};
  const auto *Found = find(Names, StringRef(text(Value)).lower());
  if (Found == Names.end())
    fail(Value, unknownName("kind of storage", text(Value), Names));
  return static_cast<model::Storage>(Found - Names.begin());
}

static model::TensorKind &findKind(std::vector<model::TensorKind> &Kinds,
                                   model::TensorKind::Category Axis,
                                   const Node &Key, const Node &Value) {
  const std::string Name = text(Key);
  SmallVector<StringRef> Known;
  for (model::TensorKind &Kind : Kinds) {
    if (Kind.Axis != Axis)
      continue;
    if (StringRef(Kind.Name).equals_insensitive(Name))
      return Kind;
    Known.push_back(Kind.Name);
  }
  // Without a way to recognise it, a new name is most likely a misspelt one.
  if (!Value.IsMap() ||
      !(Value["tests"] || Value["conversions"] || Value["dispatch-keys"]))
    fail(Key, Axis == model::TensorKind::Device
                  ? unknownName("device", Name, Known) +
                        " (an out-of-tree device is 'PrivateUse1')"
                  : unknownName("name", Name, Known));
  model::TensorKind &Added = Kinds.emplace_back();
  Added.Axis = Axis;
  Added.Name = Added.Label = Name;
  if (Axis == model::TensorKind::Device)
    Added.DispatchKeys.push_back(
        require(Key, model::NamePattern::create("*" + Name)));
  return Added;
}

static Reader intoKinds(std::vector<model::TensorKind> &Kinds,
                        model::TensorKind::Category Axis) {
  return [&Kinds, Axis](const Node &Map) {
    forEachEntry(Map, [&](const Node &Key, const Node &Value) {
      model::TensorKind &Kind = findKind(Kinds, Axis, Key, Value);
      readMap(Value,
              {{"storage", [&](const Node &N) { Kind.Holds = storage(N); }},
               {"strides", into(Kind.HasStrides)},
               {"label", into(Kind.Label)},
               {"tests", into(Kind.Tests)},
               {"conversions", into(Kind.Conversions)},
               {"dispatch-keys", into(Kind.DispatchKeys)}});
    });
  };
}

static Reader intoRequirements(std::vector<model::Requirement> &Needs) {
  return eachItem([&Needs](const Node &Item) {
    model::Requirement &Need = Needs.emplace_back();
    readMap(Item,
            {{"field", into(Need.Field)},
             {"label", into(Need.Label)},
             {"vuid", into(Need.Vuid)},
             {"descriptor-types", into(Need.DescriptorTypes)},
             {"unless-null-descriptors", into(Need.AllowsNullDescriptors)}});
    if (Need.Field.empty())
      fail(Item, "name the 'field' that must not be zero");
    if (Need.Label.empty())
      Need.Label = Need.Field;
  });
}

static StringRef firstField(StringRef Path) {
  const std::vector<FieldStep> Steps = parseFieldPath(Path);
  return Steps.empty() ? StringRef() : StringRef(Steps.front().Name);
}

static model::Command command(const Node &Map) {
  model::Command Read;
  readMap(Map, {{"names", into(Read.Names)},
                {"parameters", into(Read.Parameters)},
                {"nonzero", intoRequirements(Read.Sizes)},
                {"nonnull", intoRequirements(Read.Handles)}});
  if (Read.Names.empty())
    fail(Map, "a command needs its 'names'");
  for (const model::Requirement &Need :
       concat<model::Requirement>(Read.Sizes, Read.Handles))
    if (const StringRef First = firstField(Need.Field);
        !is_contained(Read.Parameters, First))
      fail(Map, unknownName("parameter", First,
                            to_vector_of<StringRef>(Read.Parameters)));
  return Read;
}

static model::Structure structure(const Node &Map) {
  model::Structure Read;
  readMap(Map, {{"names", into(Read.Names)},
                {"nonzero", intoRequirements(Read.Requirements)},
                {"unless-chained", into(Read.ExemptingTypes)}});
  if (Read.Names.empty() || Read.Requirements.empty())
    fail(Map, "a structure needs its 'names' and its 'nonzero' fields");
  return Read;
}

static model::SinkSpec sink(const Node &Map) {
  std::string Function;
  std::string Argument;
  model::SinkSpec Read;
  readMap(Map, {{"function", into(Function)},
                {"argument", into(Argument)},
                {"field", into(Read.Needs.Field)},
                {"label", into(Read.Needs.Label)},
                {"vuid", into(Read.Needs.Vuid)}});
  if (Function.empty() || Argument.empty())
    fail(Map, "a sink needs a 'function' and an 'argument', counted from 0, as "
              "in {function: gpu::alloc, argument: 1}");
  if (!StringRef(Argument).equals_insensitive("structure"))
    Read.Argument = number(Map["argument"]);
  Read.Function = require(Map, model::NamePattern::create(Function));
  if (Read.Needs.Label.empty())
    Read.Needs.Label = "the size passed to '" + Function + "'";
  return Read;
}

static KernelVariant kernelVariant(const Node &Map) {
  KernelVariant Read;
  const auto ReadConstants = [&](const Node &All) {
    forEachEntry(All, [&](const Node &Id, const Node &Value) {
      Read.Constants[number(Id)] = number(Value);
    });
  };
  readMap(Map, {{"files", into(Read.Files)},
                {"defines", into(Read.Defines)},
                {"include", into(Read.IncludeFolders)},
                {"constants", ReadConstants}});
  if (Read.Files.empty())
    fail(Map,
         "name the 'files' of these kernels, as in {files: shaders/*.comp}");
  return Read;
}

static void readDocument(const Node &Map, Configuration &Into);

static void readPreset(const Node &Name, Configuration &Into) {
  SmallVector<StringRef> Known;
  for (const EmbeddedFile &File : embeddedFiles()) {
    StringRef Preset = File.Path;
    if (!Preset.consume_front("configs/presets/") ||
        !Preset.consume_back(".yaml"))
      continue;
    if (Preset.equals_insensitive(text(Name))) {
      readDocument(YAML::Load(File.Text.str()), Into);
      return;
    }
    Known.push_back(Preset);
  }
  fail(Name, unknownName("preset", text(Name), Known));
}

static void readVersion(const Node &Value) {
  if (number(Value) != 1)
    fail(Value, "this release reads version 1 of the configuration; upgrade "
                "backend-tidy, or write 'version: 1'");
}

static void readDocument(const Node &Map, Configuration &Into) {
  model::Settings &S = Into.Settings;
  const auto ReadChecks = [&](const Node &Value) {
    std::string Globs;
    for (const Node &Item : items(Value)) {
      require(Item, selectRules(text(Item), {}));
      Globs += text(Item) + ",";
    }
    Into.Rules = require(Value, selectRules(Globs, Into.Rules));
  };
  const auto ReadCompile = [&](const Node &Value) {
    readMap(Value, {{"files", into(Into.SourceFiles)},
                    {"torch", into(Into.Torch)},
                    {"add", into(Into.AddedFlags)},
                    {"remove", into(Into.RemovedFlags)},
                    {"stub-includes", into(Into.StubbedIncludes)}});
  };
  const auto ReadVerify = [&](const Node &Value) {
    readMap(Value, {{"fixtures", into(Into.Fixtures)},
                    {"link", into(Into.LinkFlags)}});
  };
  readMap(
      Map,
      {{"version", readVersion},
       {"checks", ReadChecks},
       {"strict", into(S.IsStrict)},
       {"fail-on-incomplete", into(Into.FailsOnIncomplete)},
       {"exclude", into(Into.Excluded)},
       {"allow-parse-errors", into(Into.MayFailToParse)},
       {"compile", ReadCompile},
       {"verify", ReadVerify},
       {"kernels", eachItem([&](const Node &N) {
          Into.Kernels.push_back(kernelVariant(N));
        })},
       {"presets", eachItem([&](const Node &N) { readPreset(N, Into); })},
       {"devices", intoKinds(S.Kinds, model::TensorKind::Device)},
       {"layouts", intoKinds(S.Kinds, model::TensorKind::Layout)},
       {"wrappers", intoKinds(S.Kinds, model::TensorKind::Wrapper)},
       {"cross-device-operators", into(S.CrossDeviceOperators)},
       {"sources", into(S.Sources)},
       {"extents", into(S.Extents)},
       {"emptiness-tests", into(S.EmptinessTests)},
       {"sinks", eachItem([&](const Node &N) { S.Sinks.push_back(sink(N)); })},
       {"structures",
        eachItem([&](const Node &N) { S.Structures.push_back(structure(N)); })},
       {"commands",
        eachItem([&](const Node &N) { S.Commands.push_back(command(N)); })},
       {"guards", into(S.Guards)},
       {"allocators", into(S.Allocators)},
       {"entry-points", into(S.EntryPoints)}});
}

static std::string tooDeep() {
  return "this is nested more than " + utostr(MaxDepth) +
         " deep, which no key needs; check the brackets and the aliases";
}

static void requireLimits(const Node &Value, unsigned Depth, unsigned &Count) {
  if (Depth > MaxDepth)
    fail(Value, tooDeep());
  if (++Count > MaxValues)
    fail(Value, "the configuration has more than " + Twine(MaxValues) +
                    " values; use globs instead");
  for (const auto &Part : Value)
    requireLimits(Value.IsMap() ? Part.second : Node(Part), Depth + 1, Count);
}

/// yaml-cpp's own words, with the cure for the mistakes that people make most.
static std::string explain(const YAML::Exception &Fault, StringRef Text) {
  if (Fault.msg == YAML::ErrorMsg::BAD_FILE) // Its words for its own limit.
    return tooDeep();
  if (!dynamic_cast<const YAML::ParserException *>(&Fault))
    return Fault.msg;
  StringRef Cure = "check the brackets, the quotes and the indentation";
  if (Text.contains("\xC2\xA0"))
    Cure = "replace the no-break spaces with plain ones";
  else if (Text.contains("\n\t"))
    Cure = "indent with spaces, not tabs";
  else if (Text.contains("```"))
    Cure = "remove the ``` lines";
  else if (StringRef(Fault.msg).contains("alias") ||
           StringRef(Fault.msg).contains("anchor"))
    Cure = "put quotes around a value that starts with '*'";
  return "not valid YAML: " + Fault.msg + "; " + Cure.str();
}

Error readConfiguration(StringRef Path, StringRef Text, Configuration &Into) {
  if (Text.size() > MaxBytes)
    return make_error<InputError>(
        Location{Path.str(), 1, 1},
        "a configuration may have 1 MiB at most; is this the right file?");
  try {
    unsigned Count = 0;
    Into.Text.clear();
    for (Node &Document : YAML::LoadAll(plainText(Text))) {
      requireLimits(Document, 0, Count);
      if (Document.IsNull())
        continue;
      readDocument(Document, Into);
      // These only decide the exit status, and so leave the cache valid.
      Document.remove("fail-on-incomplete");
      Document.remove("allow-parse-errors");
      Into.Text += YAML::Dump(Document) + "\n";
    }
    return Error::success();
  } catch (const YAML::Exception &Fault) {
    const auto FromOne = [](int Index) {
      return static_cast<unsigned>(std::max(Index, 0) + 1);
    };
    return make_error<InputError>(Location{Path.str(), FromOne(Fault.mark.line),
                                           FromOne(Fault.mark.column)},
                                  explain(Fault, Text));
  }
}

} // namespace backend_tidy
