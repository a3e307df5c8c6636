add_library(tidy-module STATIC LastResultCache.cpp FileAnalysis.cpp Module.cpp Workspace.cpp)
target_link_libraries(tidy-module PUBLIC driver-core PRIVATE ${CMAKE_DL_LIBS})

add_library(BackendTidy MODULE Plugin.cpp)
target_link_libraries(BackendTidy PRIVATE tidy-module)
install(TARGETS BackendTidy LIBRARY DESTINATION lib)

set(launcher ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/backend-tidy-clang-tidy)
configure_file(clang-tidy.in ${launcher} @ONLY)
install(PROGRAMS ${launcher} DESTINATION bin)

# LLVM installs clangd's libraries, but says nothing of what they need.
file(GLOB clangd_libraries
  ${LLVM_LIBRARY_DIR}/libclangDaemon*.a ${LLVM_LIBRARY_DIR}/libclangd*.a
  ${LLVM_LIBRARY_DIR}/libclangTidy*.a ${LLVM_LIBRARY_DIR}/libclangQuery.a
  ${LLVM_LIBRARY_DIR}/libclangIncludeCleaner.a ${LLVM_LIBRARY_DIR}/libclangPseudo*.a)
list(FILTER clangd_libraries EXCLUDE REGEX "Tidy(Main|Plugin)|PseudoCLI")
set(can_link OFF)
if(clangd_libraries MATCHES "clangdRemoteIndexProto")
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(RemoteIndex QUIET IMPORTED_TARGET grpc++ protobuf)
  endif()
  if(RemoteIndex_FOUND)
    set(can_link ON)
  endif()
elseif(clangd_libraries MATCHES "clangdMain")
  set(can_link ON)
endif()
option(BACKEND_TIDY_CLANGD "Build clangd with the rules linked in" ${can_link})
if(NOT BACKEND_TIDY_CLANGD)
  return()
elseif(NOT can_link)
  message(FATAL_ERROR "backend-tidy-clangd needs LLVM's libclangdMain.a, pkg-config, "
    "gRPC and protobuf; install them, or set BACKEND_TIDY_CLANGD=OFF")
endif()

# Nothing refers to a refactoring, which registers itself.
set(refactorings ${LLVM_LIBRARY_DIR}/libclangDaemonTweaks.a)
list(REMOVE_ITEM clangd_libraries ${refactorings})

add_executable(backend-tidy-clangd Clangd.cpp)
target_link_options(backend-tidy-clangd PRIVATE LINKER:--as-needed)
target_link_libraries(backend-tidy-clangd PRIVATE tidy-module
  -Wl,--whole-archive ${refactorings} -Wl,--no-whole-archive
  -Wl,--start-group ${clangd_libraries} -Wl,--end-group
  ${CLANG_CPP_LIBRARY} $<TARGET_NAME_IF_EXISTS:PkgConfig::RemoteIndex>)
install(TARGETS backend-tidy-clangd RUNTIME DESTINATION bin)
