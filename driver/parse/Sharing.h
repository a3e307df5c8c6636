// Chooses the headers that files with the same flags parse once, together.
#pragma once

#include "driver/project/Database.h"

namespace backend_tidy {

/// Headers to precompile, on top of those of another PCH.
struct SharedPCH {
  /// As in Header, for those of the PCHs below too.
  std::vector<std::string> Spellings;
  std::vector<std::string> Roots; ///< Their paths.

  [[nodiscard]] std::string text() const {
    std::string Includes;
    for (const std::string &Spelling : Spellings)
      Includes +=
          "#include " +
          (Spelling.starts_with('<') ? Spelling : '"' + Spelling + '"') + '\n';
    return Includes;
  }
};

/// One that an earlier run has built, with all that lies below it.
struct KnownPCH {
  llvm::ArrayRef<std::string> Roots;
  std::vector<uint64_t> Views; ///< Sorted.
};

/// PCHs are numbered from 1: the known ones, then the new ones. 0 is none.
struct SharingPlan {
  struct NewPCH {
    SharedPCH Wanted;
    unsigned Number = 0;
    unsigned Base = 0;
    unsigned User = 0; ///< A file whose flags it can be built with.
  };
  struct Use {
    unsigned PCH = 0;
    std::vector<uint64_t> Views; ///< As the file's own order gives them.
    uint64_t OwnBytes = 0;       ///< Of the headers that it does not share.
  };
  std::vector<NewPCH> PCHs; ///< Each after its base.
  std::vector<Use> Files;
};

/// A file gets only headers that it includes itself, and that no macro from
/// outside them bears on.
SharingPlan planSharing(const Configuration &Config,
                        llvm::ArrayRef<const SourceFile *> Files,
                        llvm::ArrayRef<KnownPCH> Known);

} // namespace backend_tidy
