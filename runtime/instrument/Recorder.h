// The function that an instrumented shader calls to add a record to its log.
#pragma once

#include "runtime/instrument/Builder.h"

namespace backend_tidy::instrument {

class Recorder {
public:
  using Id = spirv::Id;

  /// Whether a call leaves a record. Each marks its site as run.
  enum Level : uint8_t { Never, IfWatched, Always };

  Recorder(Builder &Into, const spirv::Module &Of, uint32_t Set,
           uint32_t Binding);

  /// The ids are of unsigned values, and \p When gives a Level.
  void call(uint32_t Site, Id When, Id First, Id Count);
  void countBarrier(bool IsForSubgroup);
  /// Comes last, when the number of sites is known.
  void define(uint32_t Sites);

private:
  Id wordAt(Id Index);
  Id load(Id Pointer);
  Id arithmetic(spirv::Op Kind, Id Left, Id Right);
  /// The workgroup's number, and whether it is one of the watched ones.
  std::pair<Id, Id> group();

  Builder &B;
  const spirv::Module &Of;
  const spv::StorageClass Class;
  const Id Function;
  Id Log = 0, Barriers = 0, SubgroupBarriers = 0;
};

} // namespace backend_tidy::instrument
