#include "checks/ir/Components.h"

#include "llvm/ADT/SCCIterator.h"

using namespace llvm;

namespace backend_tidy::flow {
namespace {

struct Vertex {
  const Function *Of = nullptr;
  std::vector<const Vertex *> Next;
};

struct Graph {
  using NodeRef = const Vertex *;
  using ChildIteratorType = std::vector<NodeRef>::const_iterator;

  static NodeRef getEntryNode(NodeRef Root) { return Root; }
  // NOLINTBEGIN(readability-identifier-naming): as GraphTraits has them.
  static ChildIteratorType child_begin(NodeRef V) { return V->Next.begin(); }
  static ChildIteratorType child_end(NodeRef V) { return V->Next.end(); }
  // NOLINTEND(readability-identifier-naming)
};

} // namespace

std::vector<Component> componentsOf(
    const Program &Code, ArrayRef<const Function *> Starts,
    function_ref<ArrayRef<const Function *>(const Function &)> Successors) {
  std::vector<Vertex> Vertices(Code.functions().size());
  Vertex Root;
  for (SmallVector<Vertex *> Work{&Root}; !Work.empty();) {
    Vertex &From = *Work.pop_back_val();
    for (const Function *F : From.Of ? Successors(*From.Of) : Starts) {
      Vertex &To = Vertices[F->Index];
      From.Next.push_back(&To);
      if (!std::exchange(To.Of, F))
        Work.push_back(&To);
    }
  }
  std::vector<Component> All;
  for (auto It = scc_iterator<const Vertex *, Graph>::begin(&Root);
       It->front() != &Root; ++It) {
    Component &Members = All.emplace_back();
    for (const Vertex *V : *It)
      Members.push_back(V->Of);
    std::ranges::sort(Members, {}, &Function::Index);
  }
  return All;
}

} // namespace backend_tidy::flow
