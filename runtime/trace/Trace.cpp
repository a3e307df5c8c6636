#include "runtime/trace/Trace.h"

#include "runtime/trace/MappedFile.h"
#include "runtime/trace/Unwinding.h"

#include <backend-tidy/Shim.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>

namespace backend_tidy::trace {

constexpr size_t MaxKeptViolations = 10'000;
/// Beyond this, a trace takes only what it has not seen at that stack.
constexpr size_t FullTraceBytes = size_t{64} << 20;

static void appendField(std::string &Line, std::string_view Text) {
  Line += '\t';
  Line += Text;
  std::replace_if(
      Line.end() - std::ssize(Text), Line.end(),
      [](char C) { return C == '\t' || C == '\n' || C == '\0'; }, ' ');
}

/// The file that holds \p Frame, and the address as that file counts it.
static void appendFrame(std::string &Line, void *Frame) {
  namespace fs = std::filesystem;
  Dl_info Ignored;
  link_map *Module = nullptr;
  if (dladdr1(Frame, &Ignored, reinterpret_cast<void **>(&Module),
              RTLD_DL_LINKMAP) == 0)
    return;
  std::error_code Failed;
  appendField(Line, fs::canonical(*Module->l_name != '\0' ? Module->l_name
                                                          : "/proc/self/exe",
                                  Failed)
                        .native());
  appendField(Line, std::to_string(reinterpret_cast<uintptr_t>(Frame) -
                                   Module->l_addr));
}

namespace {

struct RecentStacks {
  std::array<std::pair<Unwinding, StackId>, 32> Stacks;
  size_t Oldest = 0;
};
// It allocates nothing.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
thread_local RecentStacks Recent;

/// Never destroyed: a program may call Vulkan while it exits.
class Recorder {
public:
  static Recorder &get() {
    static auto &Only = *new Recorder;
    return Only;
  }

  [[nodiscard]] bool isWriting() const { return !Folder.empty(); }

  StackId intern(std::span<void *const> Frames) {
    const std::string_view Key(reinterpret_cast<const char *>(Frames.data()),
                               Frames.size_bytes());
    std::unique_lock Held(Lock);
    if (const auto Known = Stacks.find(Key); Known != Stacks.end())
      return Known->second;
    // The dynamic linker's lock is held while a library's constructors run, and
    // those may be waiting for ours.
    Held.unlock();
    std::string Fields;
    for (void *Frame : Frames)
      appendFrame(Fields, Frame);
    Held.lock();
    const StackId Id = Stacks[std::string(Key)] = ++LastStack;
    begin(Event::Stack, Id);
    Line += Fields;
    end();
    return Id;
  }

  void record(Event Kind, StackId Where, std::string_view Subject,
              std::string_view Code, std::string_view Detail) {
    const std::scoped_lock Held(Lock);
    if (Kind == Event::Violation && Violations.size() < MaxKeptViolations)
      Violations.push_back({keep(Subject), keep(Code), keep(Detail)});
    if (!isWriting() || isRepetitionInFullTrace(Kind, Where))
      return;
    begin(Kind, Where);
    for (const std::string_view Field : {Subject, Code, Detail})
      appendField(Line, Field);
    end();
  }

  std::vector<shim::Violation> takeViolations() {
    const std::scoped_lock Held(Lock);
    return std::exchange(Violations, {});
  }

private:
  Recorder() {
    if (const char *Given = std::getenv(TraceVariable))
      Folder = Given;
    pthread_atfork([] { get().Lock.lock(); }, [] { get().Lock.unlock(); },
                   [] { get().startInChild(); });
  }

  void startInChild() {
    File.reset();
    Stacks.clear();
    Recent = {};
    SeenWhenFull.clear();
    Lock.unlock();
  }

  const char *keep(std::string_view Text) {
    return Texts.emplace(Text).first->c_str();
  }

  bool isRepetitionInFullTrace(Event Kind, StackId Where) {
    return File && File->size() >= FullTraceBytes &&
           !SeenWhenFull.emplace(Kind, Where).second;
  }

  void begin(Event Kind, StackId Id) {
    Line = static_cast<char>(Kind);
    appendField(Line, std::to_string(Id));
  }

  void end() {
    if (!File)
      File.emplace(Folder);
    File->append(Line += '\n');
  }

  std::string Folder;
  std::mutex Lock;
  std::optional<MappedFile> File;
  std::string Line;
  std::map<std::string, StackId, std::less<>> Stacks;
  StackId LastStack = 0;
  std::set<std::pair<Event, StackId>> SeenWhenFull;
  std::set<std::string> Texts;
  std::vector<shim::Violation> Violations;
};

} // namespace

StackId captureStack() {
  if (!Recorder::get().isWriting())
    return 0;
  for (const auto &[Walked, Id] : Recent.Stacks)
    if (Walked.isCurrent())
      return Id;
  auto &[Walked, Id] = Recent.Stacks[Recent.Oldest++ % Recent.Stacks.size()];
  Walked.walk();
  return Id = Recorder::get().intern(Walked.frames());
}

void record(Event Kind, StackId Where, std::string_view Subject,
            std::string_view Code, std::string_view Detail) {
  Recorder::get().record(Kind, Where, Subject, Code, Detail);
}

} // namespace backend_tidy::trace

std::vector<backend_tidy::shim::Violation>
backend_tidy::shim::takeViolations() {
  return trace::Recorder::get().takeViolations();
}
