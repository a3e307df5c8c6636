// Runs work on threads whose stacks are large enough for the analysis.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/thread.h"

#include <atomic>
#include <vector>

namespace backend_tidy {

/// Calls \p Work for each index below \p Count, starting them in order.
inline void inParallel(size_t Count, unsigned Jobs,
                       llvm::function_ref<void(size_t)> Work) {
  // Deeply nested code and long chains of terms are walked by recursion.
  constexpr std::optional<unsigned> StackSize = 512U << 20;
  std::atomic<size_t> Next = 0;
  std::vector<llvm::thread> Threads;
  while (Threads.size() < std::min<size_t>(Jobs, Count))
    Threads.emplace_back(StackSize, [&] {
      for (size_t Index = Next++; Index < Count; Index = Next++)
        Work(Index);
    });
  for (llvm::thread &One : Threads)
    One.join();
}

inline void onLargeStack(llvm::function_ref<void()> Work) {
  inParallel(1, 1, [&](size_t /*Index*/) { Work(); });
}

} // namespace backend_tidy
