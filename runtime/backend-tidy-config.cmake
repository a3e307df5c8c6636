# find_package(backend-tidy) defines two targets:
#
#   backend-tidy::shim    <backend-tidy/Shim.h>: the layer, a device, the kernels
#   backend-tidy::probe   <backend-tidy/Probe.h>: its sources are compiled into
#                         the target that links it, which must link libtorch too
include(CMakeFindDependencyMacro)
find_dependency(Vulkan)
include(${CMAKE_CURRENT_LIST_DIR}/backend-tidy-targets.cmake)
