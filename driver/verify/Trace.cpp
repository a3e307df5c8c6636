#include "driver/verify/Trace.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <map>
#include <set>

using namespace llvm;
using backend_tidy::trace::Event;

namespace backend_tidy::verify {

static Stack stackIn(ArrayRef<StringRef> Fields) {
  Stack Frames;
  for (uint64_t Address;
       Fields.size() >= 2 && to_integer(Fields[1], Address, 10);
       Fields = Fields.drop_front(2))
    Frames.push_back({Fields[0].str(), Address});
  return Frames;
}

void readTrace(StringRef Text, std::vector<TraceRecord> &Out) {
  const auto None = std::make_shared<const Stack>();
  std::map<trace::StackId, std::shared_ptr<const Stack>> Stacks;
  std::set<std::tuple<Event, trace::StackId, StringRef, StringRef>> Seen;
  Text = Text.take_front(Text.rfind('\n') + 1);
  for (const StringRef Line : split(Text, '\n')) {
    SmallVector<StringRef, 8> Fields;
    Line.split(Fields, '\t');
    trace::StackId Id;
    if (Fields.size() < 2 || Fields[0].size() != 1 ||
        !to_integer(Fields[1], Id, 10))
      continue;
    const auto Kind = static_cast<Event>(Line.front());
    if (Kind == Event::Stack)
      Stacks[Id] =
          std::make_shared<Stack>(stackIn(ArrayRef(Fields).drop_front(2)));
    else if (Fields.size() == 5 &&
             (Id == 0 || Seen.emplace(Kind, Id, Fields[2], Fields[3]).second))
      Out.push_back({Kind, Stacks.try_emplace(Id, None).first->second,
                     Fields[2].str(), Fields[3].str(), Fields[4].str()});
  }
}

std::vector<TraceRecord> readTraces(StringRef Folder) {
  std::vector<std::string> Files;
  std::error_code Failed;
  for (sys::fs::directory_iterator It(Folder, Failed), End;
       It != End && !Failed; It.increment(Failed))
    Files.push_back(It->path());
  // A name starts with the id of its process.
  sort(Files,
       [](StringRef A, StringRef B) { return A.compare_numeric(B) < 0; });
  std::vector<TraceRecord> All;
  for (const std::string &File : Files)
    if (const auto Read =
            MemoryBuffer::getFile(File, /*IsText=*/false,
                                  /*RequiresNullTerminator=*/false))
      readTrace((*Read)->getBuffer(), All);
  return All;
}

} // namespace backend_tidy::verify
