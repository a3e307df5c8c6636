// Makes the tensors of a witness that compares values, and compares them.
#pragma once

#include <backend-tidy/Witness.h>

#include <ATen/core/Tensor.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/full.h>

#include <cmath>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

namespace backend_tidy::witness {

/// Holds 1, 2, 3 and so on. Integers are often indices or lengths, and so count
/// from 0 and stay below each of the sizes.
inline at::Tensor counting(at::IntArrayRef Sizes, at::ScalarType Element) {
  int64_t Least = INT64_MAX;
  for (const int64_t Size : Sizes)
    Least = Size > 1 && Size < Least ? Size : Least;
  const at::Tensor Numbers =
      at::arange(c10::multiply_integers(Sizes), at::kLong).view(Sizes);
  return (c10::isIntegralType(Element, /*includeBool=*/true)
              ? Numbers.remainder(Least)
              : Numbers.add(1))
      .to(Element);
}

/// These give the values of \p Dense in another layout.
/// @{
inline at::Tensor withGaps(const at::Tensor &Dense) {
  std::vector<int64_t> Sizes = Dense.sizes().vec();
  Sizes.push_back(2);
  return at::full(Sizes, 0, Dense.options()).select(-1, 0).copy_(Dense);
}

inline at::Tensor transposed(const at::Tensor &Dense) {
  return Dense.transpose(0, -1).contiguous().transpose(0, -1);
}

inline at::Tensor withOffset(const at::Tensor &Dense) {
  std::vector<int64_t> Sizes = Dense.sizes().vec();
  Sizes.insert(Sizes.begin(), 2);
  return at::full(Sizes, Dense.is_floating_point() ? 0 : 1, Dense.options())
      .select(0, 1)
      .copy_(Dense);
}
/// @}

/// The values of some tensors and numbers at one time.
class Snapshot {
public:
  /// What is neither, nor a list or a tuple of them, is left out.
  template <class Value> void add(const std::string &Name, const Value &Seen) {
    if constexpr (std::is_base_of_v<at::Tensor, Value>) {
      addTensor(Name, Seen);
    } else if constexpr (std::is_arithmetic_v<Value>) {
      All.push_back({Name, {}, {static_cast<double>(Seen)}});
    } else {
      addParts(Name, Seen, 0);
    }
  }

  /// It is a violation if \p Later differs. \p When and \p Otherwise say how
  /// the two came about.
  void compare(const Snapshot &Later, const std::string &When,
               const std::string &Otherwise) const {
    for (size_t At = 0; At < All.size() && At < Later.All.size(); ++At)
      if (!All[At].isCloseTo(Later.All[At]))
        return witnessReportDifference(
            c10::str(When, ", ", All[At].Name, " is ",
                     Later.All[At].text(All[At]), "; ", Otherwise, " it is ",
                     All[At].text(Later.All[At]))
                .c_str());
  }

private:
  struct Entry {
    std::string Name;
    std::vector<int64_t> Sizes;
    std::vector<double> Values;

    /// The first element that differs by more than the order of a sum explains.
    [[nodiscard]] size_t mismatch(const Entry &Other) const {
      size_t At = 0;
      while (At < Values.size() &&
             !(std::abs(Values[At] - Other.Values[At]) >
               1e-3 * (std::abs(Values[At]) + std::abs(Other.Values[At])) +
                   1e-6) &&
             std::isnan(Values[At]) == std::isnan(Other.Values[At]))
        ++At;
      return At;
    }
    [[nodiscard]] bool isCloseTo(const Entry &Other) const {
      return Sizes == Other.Sizes && mismatch(Other) == Values.size();
    }
    [[nodiscard]] std::string text(const Entry &Other) const {
      if (Sizes != Other.Sizes)
        return c10::str("of sizes ", at::IntArrayRef(Sizes));
      const size_t At = mismatch(Other);
      return Sizes.empty() ? c10::str(Values[At])
                           : c10::str(Values[At], " in element ", At);
    }
  };

  void addTensor(const std::string &Name, const at::Tensor &Seen) {
    if (!Seen.defined())
      return;
    const at::Tensor Plain = Seen.to(at::kCPU, at::kDouble).contiguous();
    const double *First = Plain.data_ptr<double>();
    All.push_back({Name, Seen.sizes().vec(), {First, First + Plain.numel()}});
  }

  template <class... Parts>
  void addParts(const std::string &Name, const std::tuple<Parts...> &Seen,
                int /*Preferred*/) {
    int Index = 0;
    std::apply(
        [&](const auto &...Part) {
          (add(c10::str("part ", Index++, " of ", Name), Part), ...);
        },
        Seen);
  }
  template <class Part>
  void addParts(const std::string &Name, const std::vector<Part> &Seen,
                int /*Preferred*/) {
    for (size_t Index = 0; Index < Seen.size(); ++Index)
      add(c10::str("part ", Index, " of ", Name), Seen[Index]);
  }
  /// The stable ABI's tensor is a handle of an ordinary one.
  template <class Stable>
  auto addParts(const std::string &Name, const Stable &Seen, int /*Preferred*/)
      -> std::void_t<decltype(Seen.get()), decltype(Seen.numel())> {
    addTensor(Name, *reinterpret_cast<const at::Tensor *>(Seen.get()));
  }
  template <class Other>
  void addParts(const std::string & /*Name*/, const Other & /*Seen*/,
                long /*Fallback*/) {}

  std::vector<Entry> All;
};

} // namespace backend_tidy::witness
