#include "driver/project/CompileCommands.h"

#include "driver/project/FileKinds.h"
#include "driver/system/Paths.h"

#include "clang/Tooling/Tooling.h"
#include "llvm/ADT/StringExtras.h"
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
    return !Word.starts_with("-") && !isCode(Word) && !IsMsvcFlag;
  };
  while (Command.size() > 1 && NamesProgram(Command[1]))
    Command = Command.drop_front();
  return Command;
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
      Out.push_back(("-D" + Value).str());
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
  std::vector<std::string> Command = withoutLaunchers(Entry.CommandLine);
  if (sys::path::stem(Command.front()) == "nvcc")
    Command = fromNvcc(Command, Entry);
  const StringRef Extension = sys::path::extension(Entry.Filename);
  // Kernels are launched from the host's side, which is all that rules read.
  if (Extension == ".cu" || Extension == ".hip" ||
      is_contained(Command, "-xcuda"))
    Command.insert(Command.begin() + 1, {"--cuda-host-only", "-nogpulib"});
  clang::tooling::addTargetAndModeForProgramName(Command,
                                                 std::string(Command.front()));
  return Command;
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
