# The headers that a portable build brings for machines without them. They are
# those that it is built against.
find_package(Python3 REQUIRED COMPONENTS Development.Module)
find_path(cxx_headers cstdlib REQUIRED
  PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES} NO_DEFAULT_PATH)
find_path(libc_headers dirent.h REQUIRED
  PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES} NO_DEFAULT_PATH)

function(spare folder name)
  set(destination share/backend-tidy/headers/${name})
  cmake_path(GET destination PARENT_PATH parent)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${parent})
  file(CREATE_LINK ${folder} ${PROJECT_BINARY_DIR}/${destination} SYMBOLIC)
  install(DIRECTORY ${folder}/ DESTINATION ${destination} ${ARGN})
endfunction()
spare(${cxx_headers} c++ PATTERN pb_ds EXCLUDE)
spare(${libc_headers} libc)
spare(${Python3_INCLUDE_DIRS} python PATTERN internal EXCLUDE)
spare(${Vulkan_INCLUDE_DIR}/vulkan vulkan/vulkan PATTERN *.cppm EXCLUDE)
spare(${Vulkan_INCLUDE_DIR}/vk_video vulkan/vk_video)
