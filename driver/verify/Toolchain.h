// The commands that build a witness, made from the project's own.
#pragma once

#include "driver/config/Configuration.h"
#include "driver/verify/BuildCache.h"
#include "driver/verify/Units.h"

namespace backend_tidy::verify {

class Toolchain {
public:
  /// \p Prefix holds the shim. \p Libraries are those of `--link`.
  Toolchain(std::string Prefix, llvm::ArrayRef<std::string> Libraries,
            const Configuration &Config);

  /// Fails, with the cure, if this machine lacks the compiler of \p Of.
  [[nodiscard]] static llvm::Expected<std::string>
  compilerOf(const ParsedUnit &Of);

  // In each step to compile, the source is the last argument.
  [[nodiscard]] static Step compile(const ParsedUnit &Source,
                                    std::string Compiler);
  /// \p Source includes the file of \p Around.
  [[nodiscard]] Step compileWitness(const ParsedUnit &Around,
                                    std::string Compiler, std::string Source,
                                    bool IsSanitized) const;
  [[nodiscard]] Step compileStandIns(std::string Compiler,
                                     std::string Source) const;
  /// With only the flags that choose a libtorch, so that projects share them.
  [[nodiscard]] std::vector<Step>
  compileProbe(const ParsedUnit &Like, const std::string &Compiler) const;
  [[nodiscard]] static Step compileVma(const ParsedUnit &Including,
                                       std::string Compiler);

  [[nodiscard]] static Step compileVolk(const ParsedUnit &Including,
                                        std::string Compiler);
  /// Lacks its source, which is a header with some of the includes of \p Like.
  [[nodiscard]] static Step precompile(const ParsedUnit &Like,
                                       std::string Compiler);
  [[nodiscard]] static Step onPrecompiled(Step Compiles,
                                          const std::string &Header);

  /// The object that the project's own build has made of \p Source, if it is up
  /// to date and fit to link; else empty.
  [[nodiscard]] static std::string builtObjectOf(const ParsedUnit &Source);

  /// What follows the objects. Fails if a libtorch is needed and not found.
  [[nodiscard]] llvm::Expected<Words>
  linkFlags(llvm::ArrayRef<const ParsedUnit *> Linked,
            llvm::ArrayRef<Interception> Wrapped, bool IsSanitized) const;

private:
  void addLibraries(llvm::ArrayRef<std::string> Flags, llvm::StringRef Base);
  [[nodiscard]] llvm::Expected<Words> torchLibraries(const Catalogue &Of) const;

  std::string Prefix;
  Words UserLibraries;
};

} // namespace backend_tidy::verify
