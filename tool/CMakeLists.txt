set(Boost_USE_STATIC_LIBS ${NVPTX_OPT_STATIC})
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
find_package(Threads REQUIRED)

add_subdirectory(diff)
nvptx_layer(nvptx-ptx SOURCES ptx/*.cpp LLVM support)
nvptx_layer(nvptx-parallel SOURCES parallel/*.cpp
  USES nvptx-support nvptx-ptx Threads::Threads LLVM bitreader bitwriter linker)
nvptx_layer(nvptx-report SOURCES report/*.cpp USES nvptx-utils nvptx-ptx)
nvptx_layer(nvptx-driver SOURCES driver/*.cpp
  USES nvptx-codegen-workarounds nvptx-diff nvptx-parallel nvptx-passes
       nvptx-report
  LLVM nvptxcodegen nvptxdesc nvptxinfo)
nvptx_layer(nvptx-cli SOURCES cli/*.cpp USES nvptx-driver Boost::program_options)
set(version_definition NVPTX_OPT_VERSION="${PROJECT_VERSION}")
set_source_files_properties(cli/Help.cpp PROPERTIES
  COMPILE_DEFINITIONS ${version_definition})
nvptx_layer(nvptx-wrap SOURCES wrap/*.cpp USES nvptx-cli)
nvptx_layer(nvptx-process SOURCES process/*.cpp USES nvptx-wrap)
nvptx_layer(nvptx-c-interface SOURCES nvvm/*.cpp USES nvptx-driver)

add_executable(nvptx-opt main.cpp)
target_link_libraries(nvptx-opt PRIVATE nvptx-process)
if(NVPTX_OPT_SANITIZE)
  target_sources(nvptx-opt PRIVATE SanitizerOptions.cpp)
elseif(NVPTX_OPT_STATIC)
  # With nothing to load or relocate, the process starts in a millisecond.
  target_link_options(nvptx-opt PRIVATE -static -Wl,--gc-sections)
  find_library(STATIC_JEMALLOC libjemalloc.a)
  if(STATIC_JEMALLOC)
    target_sources(nvptx-opt PRIVATE Jemalloc.cpp)
    # First on the line and wanted by name, or the C library's malloc wins.
    target_link_options(nvptx-opt PRIVATE -Wl,-u,malloc,-u,_Znwm ${STATIC_JEMALLOC})
  else()
    message(STATUS "No libjemalloc.a: nvptx-opt will be about a tenth slower")
  endif()
endif()

if(NVPTX_OPT_PLUGIN)
  # The objects, not the library: LLVM comes from the program that loads it.
  nvptx_layers_below(nvptx-passes objects)
  list(TRANSFORM objects REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
  add_library(nvptx-opt-plugin MODULE plugin/Plugin.cpp ${objects})
  target_compile_definitions(nvptx-opt-plugin PRIVATE ${version_definition})
  set_target_properties(nvptx-opt-plugin PROPERTIES PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endif()

if(CMAKE_POSITION_INDEPENDENT_CODE AND NOT NVPTX_OPT_SANITIZE)
  # In a folder of its own, laid out as in a CUDA toolkit.
  add_library(nvvm SHARED nvvm/shared/Allocator.cpp
    $<TARGET_OBJECTS:nvptx-c-interface>)
  target_link_libraries(nvvm PRIVATE nvptx-driver)
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/nvvm/Exports.map)
  target_link_options(nvvm PRIVATE LINKER:--version-script=${exports}
    LINKER:--gc-sections,-z,defs,-z,nodelete
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc
    $<$<BOOL:${NVPTX_OPT_STATIC}>:-static-libstdc++>)
  set_target_properties(nvvm PROPERTIES SOVERSION 4 LINK_DEPENDS ${exports}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/nvvm/lib64)
endif()

if(NVPTX_OPT_TESTS)
  add_subdirectory(fuzz)
endif()
