cmake_minimum_required(VERSION 3.25)
project(backend-tidy VERSION 0.2.0 LANGUAGES C CXX)

option(BACKEND_TIDY_WERROR "Treat compiler warnings as errors" OFF)
option(BACKEND_TIDY_SANITIZE "Build with ASan and UBSan, and the fuzzers" OFF)
option(BACKEND_TIDY_PORTABLE "Rely on no header or C++ library of the user's machine" OFF)
set(BACKEND_TIDY_LLVM 22 CACHE STRING "The major version of LLVM: 19 or 22")
include(CTest)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
  $<$<BOOL:${BACKEND_TIDY_WERROR}>:-Werror>)
# A package upgrade may touch a header without making it newer than the build.
add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")

find_package(LLVM ${BACKEND_TIDY_LLVM}.1 REQUIRED CONFIG HINTS /usr/lib/llvm-${BACKEND_TIDY_LLVM})
# A conda package shares its prefix with LLVM, and both move together.
set(llvm_prefix ${LLVM_INSTALL_PREFIX})
if(LLVM_INSTALL_PREFIX PATH_EQUAL CMAKE_INSTALL_PREFIX)
  set(llvm_prefix .)
endif()
find_library(CLANG_CPP_LIBRARY clang-cpp REQUIRED
  PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
find_library(CLANG_TIDY_LIBRARY clangTidy REQUIRED
  PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
find_library(Z3_LIBRARY z3 REQUIRED)
find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp) # Its name from 0.8 on.
  add_library(yaml-cpp ALIAS yaml-cpp::yaml-cpp)
endif()
find_package(Threads REQUIRED)
# Before glibc 2.34 this is a flag, on which a precompiled header must agree.
link_libraries(Threads::Threads)
find_package(SPIRV-Tools REQUIRED)
# Debian builds it as a static library, and conda-forge as a shared one.
set(spirv_tools $<IF:$<TARGET_EXISTS:SPIRV-Tools-static>,SPIRV-Tools-static,SPIRV-Tools>)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(glslang REQUIRED)

# Clang and LLVM as shared libraries: the same ones that clang-tidy loads.
add_library(clang-libraries INTERFACE)
target_include_directories(clang-libraries SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_include_directories(clang-libraries INTERFACE ${PROJECT_SOURCE_DIR})
# Clang warns about the inside of libstdc++ 12's std::stable_sort.
target_compile_options(clang-libraries INTERFACE -Wno-deprecated-declarations)
target_link_libraries(clang-libraries INTERFACE ${CLANG_CPP_LIBRARY} LLVM)

if(BUILD_TESTING)
  find_package(GTest REQUIRED)
  include(GoogleTest)
endif()

add_subdirectory(checks/spirv)
add_subdirectory(runtime)
# The shim goes into users' programs, which have no sanitizer's runtime.
if(BACKEND_TIDY_SANITIZE)
  add_compile_options(-O1 -gline-tables-only -fno-sanitize-recover=all
    -fsanitize=address,undefined -fno-sanitize=vptr)
  add_link_options(-fsanitize=address,undefined -shared-libsan)
endif()
add_subdirectory(checks)
add_subdirectory(driver)
include(scripts/packaging/Package.cmake)
if(BACKEND_TIDY_PORTABLE)
  include(scripts/packaging/SpareHeaders.cmake)
endif()
