#include "driver/project/CompileCommands.h"

#include "driver/project/FileKinds.h"
#include "driver/support/Paths.h"

#include "clang/Tooling/Tooling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <set>

using namespace llvm;
using clang::tooling::CompileCommand;

namespace backend_tidy {

/// The compiler is the last word before any flag or input.
static ArrayRef<std::string> withoutLaunchers(ArrayRef<std::string> Command) {
  const auto NamesProgram = [](StringRef Word) {
    // As in `cl.exe /nologo`.
    const bool IsMsvcFlag = Word.starts_with("/") &&
                            !sys::fs::can_execute(Word) &&
                            !Word.contains("/bin/");
    return !Word.starts_with("-") && !Word.starts_with("@") && !isCode(Word) &&
           !IsMsvcFlag;
  };
  while (Command.size() > 1) {
    if (Command.size() > 3 && sys::path::stem(Command[0]) == "cmake" &&
        Command[1] == "-E") {
      // As in `cmake -E __run_co_compile --tidy=clang-tidy -- c++`.
      Command = Command.drop_front(3).drop_while(
          [](StringRef Word) { return Word.starts_with("-"); });
    } else if (NamesProgram(Command[1])) {
      Command = Command.drop_front();
    } else {
      break;
    }
  }
  return Command;
}

namespace {

/// Lists headers as it lists sources, and finds an entry by its canonical path.
class ListedCommands final : public clang::tooling::CompilationDatabase {
public:
  std::vector<CompileCommand>
  getCompileCommands(StringRef Path) const override {
    const auto Found = ByFile.find(canonicalPath(Path));
    return Found == ByFile.end() ? std::vector<CompileCommand>()
                                 : Found->second;
  }
  std::vector<std::string> getAllFiles() const override {
    const auto Paths = make_first_range(ByFile);
    return {Paths.begin(), Paths.end()};
  }

  std::map<std::string, std::vector<CompileCommand>> ByFile;
};

} // namespace

/// Meson names only the precompiled file, which may not be built yet. \p
/// Headers has the source of each, by its path without `.gch` or `.pch`.
static void includeSources(CompileCommand &Entry,
                           const StringMap<std::string> &Headers) {
  std::vector<std::string> &Words = Entry.CommandLine;
  SmallVector<StringRef> Folders{"."};
  for (StringRef Word : Words)
    if (Word.consume_front("-I"))
      Folders.push_back(Word);
  for (size_t At = 1; At + 1 < Words.size(); ++At) {
    if (Words[At] != "-include" && Words[At] != "-include-pch")
      continue;
    StringRef Name = Words[At + 1];
    Name.consume_back(".pch");
    for (const StringRef Folder : Folders)
      if (const auto Found = Headers.find(
              canonicalPath(Name, canonicalPath(Folder, Entry.Directory)));
          Found != Headers.end()) {
        Words[At] = "-include";
        Words[At + 1] = Found->second;
        break;
      }
  }
}

std::unique_ptr<clang::tooling::CompilationDatabase>
normalize(const clang::tooling::CompilationDatabase &Listed, StringRef Folder) {
  std::vector<CompileCommand> All = Listed.getAllCompileCommands();
  StringMap<std::string> Headers;
  for (CompileCommand &Entry : All) {
    Entry.Directory = canonicalPath(Entry.Directory, Folder);
    Entry.CommandLine = withoutLaunchers(Entry.CommandLine).vec();
    const auto Flag = find(Entry.CommandLine, "-o");
    if (StringRef Output =
            Entry.CommandLine.end() - Flag > 1 ? Flag[1] : Entry.Output;
        isHeader(Entry.Filename) &&
        (Output.consume_back(".gch") || Output.consume_back(".pch")))
      Headers[canonicalPath(Output, Entry.Directory)] =
          canonicalPath(Entry.Filename, Entry.Directory);
  }
  auto Made = std::make_unique<ListedCommands>();
  for (CompileCommand &Entry : All) {
    if (!Headers.empty())
      includeSources(Entry, Headers);
    Made->ByFile[canonicalPath(Entry.Filename, Entry.Directory)].push_back(
        Entry);
  }
  return Made;
}

std::vector<std::string> splitFlags(StringRef Line, StringRef Folder) {
  BumpPtrAllocator Arena;
  StringSaver Saver(Arena);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Line, Saver, Words);
  const auto TakesValue = [](StringRef Flag) {
    return is_contained({"--sysroot", "-D", "-I", "-U", "-Xclang", "-idirafter",
                         "-imacros", "-include", "-iquote", "-isystem",
                         "-target", "-x"},
                        Flag);
  };
  const auto IsFlag = [](StringRef Word) {
    return Word.size() > 1 && Word[0] == '-' && !isDigit(Word[1]);
  };
  // One flag may have spaces in its value, as in `-Imy folder` or `-DT=long
  // int`.
  if (Words.size() < 2 || !IsFlag(Words[0]) ||
      (Line.starts_with("-I") &&
       sys::fs::exists(absolutePath(Line.drop_front(2), Folder))))
    return {Line.str()};
  std::vector<std::string> Flags{Words[0]};
  for (const StringRef Word : drop_begin(Words))
    if (IsFlag(Word) || TakesValue(Flags.back()))
      Flags.emplace_back(Word);
    else
      Flags.back() += " " + Word.str();
  return Flags.size() == 1 ? std::vector{Line.str()} : Flags;
}

namespace {

/// One of nvcc's options that bear on parsing. Most take lists with commas.
struct NvccOption {
  StringLiteral Short, Long, InClang;
};

constexpr std::array<NvccOption, 8> NvccOptions{
    {{"-isystem", "--system-include", "-isystem"},
     {"-include", "--pre-include", "-include"},
     {"-I", "--include-path", "-I"},
     {"-D", "--define-macro", "-D"},
     {"-U", "--undefine-macro", "-U"},
     {"-std", "--std", "-std="},
     {"-Xcompiler", "--compiler-options", ""},
     {"-optf", "--options-file", "@"}}};

} // namespace

/// nvcc splits at each comma that is neither escaped nor in quotes.
static std::vector<std::string> splitDefinitions(StringRef List) {
  std::vector<std::string> All(1);
  for (bool IsQuoted = false; !List.empty();) {
    const bool IsEscaped = List.starts_with("\\,") && List.consume_front("\\");
    const char Next = std::exchange(List, List.drop_front()).front();
    IsQuoted ^= Next == '"';
    if (Next == ',' && !IsEscaped && !IsQuoted)
      All.emplace_back();
    else
      All.back() += Next;
  }
  return All;
}

static void translateNvcc(ArrayRef<std::string> Flags, StringRef Directory,
                          std::vector<std::string> &Out) {
  for (size_t At = 0; At < Flags.size(); ++At) {
    StringRef Value = Flags[At];
    const auto *Option = find_if(NvccOptions, [&](const NvccOption &Known) {
      return Value.consume_front(Known.Long) ||
             Value.consume_front(Known.Short);
    });
    if (Option == NvccOptions.end())
      continue;
    if (!Value.consume_front("=") && Value.empty() && At + 1 < Flags.size())
      Value = Flags[++At];
    BumpPtrAllocator Arena;
    StringSaver Saver(Arena);
    SmallVector<const char *> Words;
    if (Option->InClang == "@") {
      const std::string File = ("@" + Value).str();
      Words.push_back(File.c_str());
      if (!errorToBool(cl::ExpansionContext(Arena, cl::TokenizeGNUCommandLine)
                           .setCurrentDir(Directory)
                           .expandResponseFiles(Words)))
        translateNvcc(std::vector<std::string>(Words.begin(), Words.end()),
                      Directory, Out);
    } else if (Option->InClang.empty()) {
      cl::TokenizeGNUCommandLine(join(split(Value, ','), " "), Saver, Words);
      append_range(Out, Words);
    } else if (Option->InClang == "-D") {
      for (const std::string &One : splitDefinitions(Value))
        Out.push_back("-D" + One);
    } else {
      for (const StringRef One : split(Value, ','))
        Out.push_back((Option->InClang + One).str());
    }
  }
}

static std::vector<std::string> fromNvcc(ArrayRef<std::string> Command,
                                         const CompileCommand &Entry) {
  std::vector<std::string> Out{"c++"};
  translateNvcc(Command.drop_front(), Entry.Directory, Out);
  if (const ErrorOr<std::string> Nvcc =
          sys::findProgramByName(Command.front())) {
    const std::string Toolkit = canonicalPath("../..", canonicalPath(*Nvcc));
    append_values(Out, "--cuda-path=" + Toolkit, "-isystem",
                  Toolkit + "/include");
    // CUDA 13 keeps Thrust and CUB there.
    append_values(Out, "-isystem", Toolkit + "/include/cccl");
  }
  if (const auto *Language = find(Command, "-x");
      Language + 1 < Command.end() && Language[1] == "cu")
    Out.emplace_back("-xcuda");
  append_values(Out, "-c", Entry.Filename);
  return Out;
}

std::vector<std::string> commandForClang(const CompileCommand &Entry) {
  std::vector<std::string> Command = Entry.CommandLine;
  if (sys::path::stem(Command.front()) == "nvcc")
    Command = fromNvcc(Command, Entry);
  if (sys::path::stem(Command.front()) == "hipcc" &&
      !is_contained(Command, "-x"))
    Command.insert(Command.begin() + 1, "-xhip");
  clang::tooling::addTargetAndModeForProgramName(Command,
                                                 std::string(Command.front()));
  return Command;
}

unsigned standardOf(ArrayRef<std::string> Flags) {
  for (StringRef Flag : reverse(Flags))
    if (Flag.consume_front("-std=c++") || Flag.consume_front("-std=gnu++"))
      return StringSwitch<unsigned>(Flag)
          .Case("17", 17)
          .Case("1z", 17)
          .Case("20", 20)
          .Case("2a", 20)
          .StartsWith("2", 23)
          .Default(14);
  return 0;
}

static std::set<StringRef> macrosIn(ArrayRef<std::string> Command) {
  std::set<StringRef> Settings;
  for (const std::string *Flag = Command.begin(); Flag != Command.end(); ++Flag)
    if (StringRef Rest = *Flag;
        Rest.consume_front("-D") || Rest.consume_front("-U"))
      Settings.insert(Rest.empty() && Flag + 1 != Command.end() ? Flag[1]
                                                                : Rest);
  return Settings;
}

std::vector<std::string> differingMacros(ArrayRef<std::string> First,
                                         ArrayRef<std::string> Second) {
  std::vector<StringRef> Settings;
  std::ranges::set_symmetric_difference(macrosIn(First), macrosIn(Second),
                                        std::back_inserter(Settings));
  std::vector<std::string> Names;
  Names.reserve(Settings.size());
  for (const StringRef Setting : Settings)
    Names.emplace_back(Setting.take_front(Setting.find_first_of("=(")));
  return Names;
}

} // namespace backend_tidy
