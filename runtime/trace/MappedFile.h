// A file that grows by writes to memory: no system call for a record, and
// nothing to flush when the process dies.
#pragma once

#include <string>
#include <string_view>

namespace backend_tidy::trace {

class MappedFile {
public:
  /// Creates a file of a new name in \p Folder.
  explicit MappedFile(const std::string &Folder);
  MappedFile(const MappedFile &) = delete;
  MappedFile &operator=(const MappedFile &) = delete;
  ~MappedFile();

  /// Says so on standard error, once, if the file cannot take \p Text.
  void append(std::string_view Text);
  [[nodiscard]] size_t size() const { return Size; }

private:
  bool mapNextWindow();

  std::string Path;
  char *Window = nullptr;
  size_t Size = 0;
  bool HasFailed = false;
};

} // namespace backend_tidy::trace
