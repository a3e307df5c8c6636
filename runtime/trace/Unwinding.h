// Walks the calling thread's stack, and recognises it again without a walk.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include <unwind.h>

namespace backend_tidy::trace {

/// Unwinding costs more than an allocation does. But a return address fixes the
/// size of its frame, and so the place of the next one: a stack that starts at
/// the same depth, with the same addresses in the same places, is the same.
class Unwinding {
public:
  /// Both must be inlined into one function, whose callers they describe.
  /// @{
  [[gnu::always_inline]] void walk() {
    Start = __builtin_frame_address(0);
    Count = 0;
    _Unwind_Backtrace(addFrame, this);
  }
  [[nodiscard, gnu::always_inline]] bool isCurrent() const {
    return Start == __builtin_frame_address(0) && Count > 1 &&
           std::equal(Places.begin() + 1, Places.begin() + Count,
                      Addresses.begin() + 1,
                      [](void *const *Place, void *Address) {
                        return *Place == Address;
                      });
  }
  /// @}

  [[nodiscard]] std::span<void *const> frames() const {
    return std::span(Addresses).first(Count);
  }

private:
  static constexpr size_t MaxFrames = 48;

  // NOLINTBEGIN(performance-no-int-to-ptr)
  static _Unwind_Reason_Code addFrame(_Unwind_Context *Frame, void *Self) {
    auto &Own = *static_cast<Unwinding *>(Self);
    auto *Address = reinterpret_cast<void *>(_Unwind_GetIP(Frame));
    if (!Address || Own.Count == MaxFrames)
      return _URC_END_OF_STACK;
    // Where calls push no return address, isCurrent() is simply never true.
    Own.Places[Own.Count] =
        reinterpret_cast<void **>(_Unwind_GetCFA(Frame)) - 1;
    Own.Addresses[Own.Count++] = Address;
    return _URC_NO_REASON;
  }
  // NOLINTEND(performance-no-int-to-ptr)

  void *Start = nullptr;
  size_t Count = 0;
  std::array<void *, MaxFrames> Addresses = {};
  std::array<void *const *, MaxFrames> Places = {};
};

} // namespace backend_tidy::trace
