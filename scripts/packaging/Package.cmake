# The manual's place in an installation, and the Debian package: run `cpack` in
# the build folder.
install(DIRECTORY docs configs DESTINATION share/doc/backend-tidy)
install(FILES README.md LICENSE action.yml DESTINATION share/doc/backend-tidy)
install(FILES LICENSE DESTINATION share/doc/backend-tidy RENAME copyright)

set(llvm ${LLVM_VERSION_MAJOR})
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The backend-tidy project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
  "Static analyser for PyTorch device backends and Vulkan compute code")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Finds faults across files, names the input that triggers them, and proves\nthem by running the code on a Vulkan runtime shim.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_RELEASE llvm${llvm})
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-${llvm}-dev, python3")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git, clang-${llvm}, clang-tidy-${llvm}, lld-${llvm}, \
llvm-${llvm}, libclang-rt-${llvm}-dev, libvulkan-dev, mesa-vulkan-drivers")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libtorch-dev, python3-torch, pre-commit")
include(CPack)
