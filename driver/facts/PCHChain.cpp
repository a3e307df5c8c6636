#include "driver/facts/PCHChain.h"

#include "driver/parse/Parser.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace backend_tidy {

static bool isSameFile(StringRef Path, StringRef Canonical) {
  return sys::path::filename(Path) == sys::path::filename(Canonical) &&
         canonicalPath(Path) == Canonical;
}

std::string parseOnto(const PCHChain &On, FactEntry Draft,
                      const SourceFile &File, FactCache &Kept,
                      const ParseOptions &Options) {
  const bool IsPCH = !Draft.Headers.Roots.empty();
  ParsedFile Parsed =
      parse({File, Options.Config, On.Precompiled, Draft.Headers.text(),
             On.Top ? On.Top->Stubs : std::set<std::string>(),
             Options.WantsCatalogues && !IsPCH, Options.SkipsLibraryBodies});
  copy_if(Parsed.Consulted, std::back_inserter(Draft.Consulted),
          [&](StringRef Path) {
            return !Path.ends_with(".pch") && !isSameFile(Path, File.Path);
          });
  Draft.Name.Stamp = Kept.stampOf(Draft.Consulted);
  if (!IsPCH)
    Draft.Source = Kept.stampOf(File.Path);
  Draft.Views.clear();
  std::ranges::set_union(Parsed.Views,
                         On.Top ? On.Top->Views : std::vector<uint64_t>(),
                         std::back_inserter(Draft.Views));
  if (On.Top)
    Draft.Base = On.Top->Name;
  Draft.Inputs = std::move(Parsed.Inputs);
  Draft.Failures = std::move(Parsed.Failures);
  Draft.Stubs = std::move(Parsed.Stubs);
  Draft.Facts = {encode(Parsed.Gathered, Kept.root())};
  if (Parsed.Catalogue)
    Draft.Catalogue = {encode(Parsed.Catalogue, Kept.root())};
  if (IsPCH && Draft.Failures.empty())
    Kept.savePrecompiled(
        Draft.Name, On.Precompiled,
        {Parsed.Precompiled.data(), Parsed.Precompiled.size()});
  return encode(Draft, Kept.root());
}

} // namespace backend_tidy
