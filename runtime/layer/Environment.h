// The environment variables that make Vulkan's loader insert the layer.
#pragma once

#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

namespace backend_tidy::layer {

inline constexpr const char *Name = "VK_LAYER_BACKENDTIDY_shim";
/// From the prefix of an installation, or from the build folder.
inline constexpr const char *ManifestFolder = "/share/backend-tidy/layer";

inline constexpr const char *NotInserted =
    "Vulkan's loader did not insert the layer, so no call was seen; unset "
    "VK_LOADER_LAYERS_DISABLE, or allow the layer in the loader's settings";

/// The variables to set, which keep the layers that the user has asked for.
inline std::vector<std::pair<std::string, std::string>>
environment(const std::string &Prefix) {
  const auto Prepend = [](const char *Variable, const std::string &Item) {
    const char *Set = std::getenv(Variable);
    const std::string Old = Set ? Set : "";
    if (Old.find(Item) != std::string::npos)
      return std::pair(Variable, Old);
    return std::pair(Variable, Old.empty() ? Item : Item + ":" + Old);
  };
  // Where the first of these is set, the loader ignores the second.
  const char *SearchPath =
      std::getenv("VK_LAYER_PATH") ? "VK_LAYER_PATH" : "VK_ADD_LAYER_PATH";
  // conda-forge's lavapipe keeps its memory in a file there, and crashes
  // without one. Containers do not set it.
  const char *Runtime = std::getenv("XDG_RUNTIME_DIR");
  return {Prepend(SearchPath, Prefix + ManifestFolder),
          Prepend("VK_INSTANCE_LAYERS", Name),
          {"XDG_RUNTIME_DIR", Runtime ? Runtime : "/tmp"}};
}

} // namespace backend_tidy::layer
