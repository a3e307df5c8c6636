# The checker and the shim both read SPIR-V.
find_path(SPIRV_HEADERS spirv/unified1/spirv.hpp11 REQUIRED)
add_library(spirv STATIC Interface.cpp Module.cpp)
set_target_properties(spirv PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_include_directories(spirv PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(spirv SYSTEM PUBLIC ${SPIRV_HEADERS})
