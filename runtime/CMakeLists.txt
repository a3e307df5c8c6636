# The build folder is laid out as an installation is, so that the programs find
# their files in the same way in both.
find_package(Vulkan REQUIRED COMPONENTS glslc)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

add_executable(generate-sinks layer/GenerateSinks.cpp)
set_target_properties(generate-sinks PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
target_include_directories(generate-sinks PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(generate-sinks PRIVATE yaml-cpp)
set(sink_table ${PROJECT_SOURCE_DIR}/configs/vulkan.yaml)
set(vulkan_header ${Vulkan_INCLUDE_DIR}/vulkan/vulkan_core.h)
add_custom_command(OUTPUT ${generated}/Sinks.inc
  COMMAND generate-sinks ${sink_table} ${vulkan_header} ${generated}/Sinks.inc
  DEPENDS generate-sinks ${sink_table} ${vulkan_header} VERBATIM)

find_package(Python3 REQUIRED)
find_file(VULKAN_REGISTRY vk.xml REQUIRED HINTS ${Vulkan_INCLUDE_DIR}/../share/vulkan/registry)
set(generate_pointers ${CMAKE_CURRENT_SOURCE_DIR}/layer/generate_pointers.py)
add_custom_command(OUTPUT ${generated}/Pointers.inc
  COMMAND Python3::Interpreter -B ${generate_pointers} ${VULKAN_REGISTRY} ${generated}/Pointers.inc
  DEPENDS ${generate_pointers} layer/registry.py ${VULKAN_REGISTRY} VERBATIM)

foreach(kernel fill copy idle update)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/compute/kernels/${kernel}.comp)
  add_custom_command(OUTPUT ${generated}/${kernel}.inc
    COMMAND Vulkan::glslc -Werror -O -mfmt=num ${source} -o ${generated}/${kernel}.inc
    DEPENDS ${source} compute/kernels/job.glsl VERBATIM)
  list(APPEND kernels ${generated}/${kernel}.inc)
endforeach()

add_library(instrument STATIC
  instrument/Builder.cpp instrument/Instrument.cpp instrument/Recorder.cpp)
set_target_properties(instrument PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_link_libraries(instrument PUBLIC spirv)

# One library is both the layer and what tests link, so they share one record.
add_library(shim SHARED
  compute/Buffer.cpp
  compute/Device.cpp
  compute/Dispatch.cpp
  compute/Kernels.cpp
  compute/OneDispatch.cpp
  compute/Pipelines.cpp
  instrument/Log.cpp
  layer/DeadMemory.cpp
  layer/DispatchLog.cpp
  layer/Layouts.cpp
  layer/ShaderWatch.cpp
  layer/Inspection.cpp
  layer/StructureTypes.cpp
  layer/Layer.cpp
  trace/MappedFile.cpp
  trace/Trace.cpp
  # In a witness, volk may have made variables of the commands that this calls.
  witness/Handles.cpp
  ${generated}/Pointers.inc
  ${generated}/Sinks.inc
  ${kernels})
set_target_properties(shim PROPERTIES
  OUTPUT_NAME BackendTidyShim CXX_VISIBILITY_PRESET hidden)
target_include_directories(shim
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
  PRIVATE ${PROJECT_SOURCE_DIR} ${generated})
# The loader unloads a layer with each instance, but the record must stay.
target_link_options(shim PRIVATE LINKER:-z,nodelete)
if(BACKEND_TIDY_PORTABLE)
  # It is loaded beside the machine's libstdc++, which may be older or newer.
  target_link_options(shim PRIVATE -static-libstdc++ LINKER:--exclude-libs,libstdc++.a)
endif()
target_link_libraries(shim PUBLIC Vulkan::Vulkan PRIVATE instrument ${CMAKE_DL_LIBS})

add_executable(run-shader witness/RunShader.cpp)
set_target_properties(run-shader PROPERTIES INSTALL_RPATH $ORIGIN/../../lib
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/backend-tidy)
target_link_libraries(run-shader PRIVATE shim spirv)
target_link_options(run-shader PRIVATE $<$<BOOL:${BACKEND_TIDY_PORTABLE}>:-static-libstdc++>)
install(TARGETS run-shader RUNTIME DESTINATION libexec/backend-tidy)

add_library(witness STATIC
  witness/Fallbacks.cpp witness/Sanitizer.cpp witness/Signals.cpp
  witness/Throws.cpp witness/Witness.cpp)
set_target_properties(witness PROPERTIES
  OUTPUT_NAME BackendTidyWitness ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(witness PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(witness PRIVATE shim)
# The linker drops what a witness does not use, with the symbols that it needs.
target_compile_options(witness PRIVATE -ffunction-sections)

set(probe_sources
  probe/Contracts.cpp probe/Operators.cpp probe/ProbeImpl.cpp probe/ShallowCopies.cpp)
set(shared share/backend-tidy)
add_library(probe INTERFACE)
foreach(source IN LISTS probe_sources)
  target_sources(probe INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/${source}>
    $<INSTALL_INTERFACE:${shared}/runtime/${source}>)
endforeach()
target_include_directories(probe INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:${shared}>)
target_compile_features(probe INTERFACE cxx_std_17)
target_link_libraries(probe INTERFACE shim)

function(ship file destination)
  configure_file(${file} ${PROJECT_BINARY_DIR}/${destination} COPYONLY)
  cmake_path(GET destination PARENT_PATH folder)
  install(FILES ${file} DESTINATION ${folder})
endfunction()
foreach(header Probe.h Shim.h Tensors.h Witness.h)
  ship(include/backend-tidy/${header} include/backend-tidy/${header})
endforeach()
foreach(file ${probe_sources} probe/ProbeImpl.h trace/Format.h trace/Trace.h witness/symbols.map
    witness/witness.py)
  ship(${file} ${shared}/runtime/${file})
endforeach()
file(GLOB_RECURSE gpu_headers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS gpu-headers/*)
foreach(header IN LISTS gpu_headers)
  ship(${header} ${shared}/${header})
endforeach()
ship(layer/manifest.json ${shared}/layer/manifest.json)

install(TARGETS witness ARCHIVE DESTINATION lib)
install(TARGETS shim probe EXPORT runtime LIBRARY DESTINATION lib)
install(EXPORT runtime NAMESPACE backend-tidy::
  FILE backend-tidy-targets.cmake DESTINATION lib/cmake/backend-tidy)
install(FILES backend-tidy-config.cmake DESTINATION lib/cmake/backend-tidy)

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
