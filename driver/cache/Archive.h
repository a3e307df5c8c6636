// Writes values as bytes and reads them back, by one description of each type.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/SaveAndRestore.h"

#include <deque>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

namespace backend_tidy::cache {

/// Specialised for each structure, by DESCRIBE.
template <class Structure> struct Fields;

/// It stops compiling when the structure gains a field that is not listed.
#define DESCRIBE(Structure, ...)                                               \
  template <> struct Fields<Structure> {                                       \
    static void transfer(Archive &With, Structure &Whole) {                    \
      auto &[__VA_ARGS__] = Whole;                                             \
      With(__VA_ARGS__);                                                       \
    }                                                                          \
  }

/// A reader takes any bytes, but only those of a writer in the same program
/// make sense. Once it has met nonsense, it reads zeros.
class Archive {
public:
  /// Paths inside \p Root are written without it.
  explicit Archive(llvm::StringRef Root) : Root(Root) {}
  Archive(llvm::StringRef Root, llvm::StringRef Bytes)
      : Root(Root), Unread(Bytes), Reads(true) {}

  template <class... Values> void operator()(Values &...All) {
    (transfer(All), ...);
  }
  [[nodiscard]] bool hasReadAll() const { return !IsDamaged && Unread.empty(); }
  [[nodiscard]] std::string takeBytes() { return std::move(Written); }

  /// As they are, and each time.
  void transferBytes(std::string &Bytes) {
    const uint64_t Length = count(Bytes.size());
    if (Reads)
      Bytes = Unread.take_front(Length);
    else
      Written += Bytes;
    Unread = Unread.substr(Length);
  }

  /// Lets pointers to the elements be transferred, before the elements are.
  template <class Element> void declare(std::deque<Element> &Targets) {
    Targets.resize(count(Targets.size()));
    for (const Element &Target : Targets) {
      Declared.push_back(&Target);
      Numbers[&Target] = Declared.size();
    }
  }

private:
  static constexpr unsigned MaxDigits = 10; ///< Of 7 bits, for 64.
  static constexpr unsigned MaxDepth = 256;

  uint64_t number(uint64_t Value) {
    if (!Reads) {
      std::array<uint8_t, MaxDigits> Digits;
      Written.append(Digits.begin(),
                     Digits.begin() +
                         llvm::encodeULEB128(Value, Digits.data()));
      return Value;
    }
    unsigned Length = 0;
    const char *Fault = nullptr;
    Value =
        llvm::decodeULEB128(Unread.bytes_begin(), &Length,
                            Unread.take_front(MaxDigits).bytes_end(), &Fault);
    Unread = Unread.substr(Length);
    return Fault ? giveUp() : Value;
  }

  uint64_t giveUp() {
    IsDamaged = true;
    Unread = "";
    return 0;
  }

  uint64_t numberUpTo(uint64_t Limit, uint64_t Value) {
    Value = number(Value);
    return Reads && Value > Limit ? giveUp() : Value;
  }

  /// Of things that take a byte each at least.
  uint64_t count(uint64_t Value) {
    return numberUpTo(Unread.empty() ? 0 : Unread.size() - 1, Value);
  }

  template <class Value> void transfer(Value &One) {
    if constexpr (std::is_scalar_v<Value>)
      One = static_cast<Value>(number(static_cast<uint64_t>(One)));
    else if (const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
             Reads && Depth > MaxDepth)
      giveUp();
    else
      Fields<Value>::transfer(*this, One);
  }

  /// Each text is written once.
  void transfer(std::string &Text) {
    const size_t Count = Reads ? Texts.size() : TextNumbers.size();
    const uint64_t Index = numberUpTo(
        Count, Reads ? 0 : TextNumbers.try_emplace(Text, Count).first->second);
    if (Index == Count) {
      const bool IsRooted =
          number(Text.starts_with(Root) && Text[Root.size()] == '/') != 0;
      std::string Rest = Reads ? "" : Text.substr(IsRooted ? Root.size() : 0);
      transferBytes(Rest);
      if (Reads)
        Texts.push_back((IsRooted ? Root : "") + Rest);
    }
    if (Reads)
      Text = Texts.at(Index);
  }

  template <class Target> void transfer(const Target *&Pointer) {
    const uint64_t Index = numberUpTo(Declared.size(), Numbers.lookup(Pointer));
    Pointer = Index == 0 ? nullptr
                         : static_cast<const Target *>(Declared.at(Index - 1));
  }

  /// What was shared stays shared.
  template <class Target> void transfer(std::shared_ptr<Target> &Pointer) {
    using Plain = std::remove_const_t<Target>;
    if (number(Pointer != nullptr) == 0)
      return;
    const uint64_t Index = numberUpTo(
        Owned.size(),
        Reads ? 0
              : Numbers.try_emplace(Pointer.get(), Owned.size()).first->second);
    const bool IsNew = Index == Owned.size();
    if (IsNew)
      Owned.push_back(Reads ? std::make_shared<Plain>()
                            : std::const_pointer_cast<Plain>(Pointer));
    const auto Shared = std::static_pointer_cast<Plain>(Owned.at(Index));
    if (IsNew)
      transfer(*Shared);
    Pointer = Shared;
  }

  template <class Value> void transfer(std::optional<Value> &Maybe) {
    if (number(Maybe.has_value()) != 0)
      transfer(Maybe ? *Maybe : Maybe.emplace());
  }

  template <class First, class Second>
  void transfer(std::pair<First, Second> &Both) {
    (*this)(Both.first, Both.second);
  }

  template <class Element> void transfer(std::set<Element> &Set) {
    std::vector<Element> List(Set.begin(), Set.end());
    transfer(List);
    Set.insert(List.begin(), List.end());
  }

  template <class Element> void transfer(std::list<Element> &List) {
    List.resize(count(List.size()));
    for (Element &One : List)
      transfer(One);
  }

  template <class Element> void transfer(std::vector<Element> &List) {
    List.resize(count(List.size()));
    for (Element &One : List)
      transfer(One);
  }

  /// Its size is known from declare().
  template <class Element> void transfer(std::deque<Element> &List) {
    for (Element &One : List)
      transfer(One);
  }

  template <class Key, class Value, class Less>
  void transfer(std::map<Key, Value, Less> &Map) {
    std::vector<Key> Keys;
    Keys.reserve(Map.size());
    for (const auto &Entry : Map)
      Keys.push_back(Entry.first);
    transfer(Keys);
    for (const Key &One : Keys)
      transfer(Map[One]);
  }

  void transfer(llvm::StringSet<> &Set) {
    std::vector<std::string> Keys(Set.keys().begin(), Set.keys().end());
    transfer(Keys);
    llvm::set_union(Set, Keys);
  }

  std::string Root;
  std::string Written;
  llvm::StringRef Unread;
  bool Reads = false;
  bool IsDamaged = false;
  unsigned Depth = 0;
  llvm::StringMap<size_t> TextNumbers;
  std::vector<std::string> Texts;
  llvm::DenseMap<const void *, size_t> Numbers;
  std::vector<const void *> Declared;
  std::vector<std::shared_ptr<void>> Owned;
};

} // namespace backend_tidy::cache
