find_program(NVPTX_OPT_CLANG NAMES clang-22 clang
  HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
add_subdirectory(link/runtime)

# A layer may include only those that it uses, so each follows them here.
nvptx_layer(nvptx-nvvm SOURCES nvvm/*.cpp LLVM core)
nvptx_layer(nvptx-support SOURCES support/*.cpp USES nvptx-nvvm LLVM demangle)
nvptx_layer(nvptx-analysis SOURCES analysis/*.cpp USES nvptx-support
  LLVM analysis)
nvptx_layer(nvptx-utils SOURCES utils/*.cpp USES nvptx-analysis
  LLVM transformutils)
nvptx_layer(nvptx-workarounds SOURCES workarounds/*.cpp USES nvptx-utils
  LLVM codegen passes)
nvptx_layer(nvptx-frontend SOURCES frontend/*/*.cpp USES nvptx-workarounds)
nvptx_layer(nvptx-abi SOURCES abi/*.cpp USES nvptx-workarounds)
nvptx_layer(nvptx-link SOURCES link/*.cpp link/*/*.cpp
  USES nvptx-frontend nvptx-runtime
  LLVM asmparser bitreader bitwriter ipo irreader linker object)
nvptx_layer(nvptx-lower SOURCES lower/*.cpp USES nvptx-link)
nvptx_layer(nvptx-memory SOURCES memory/*.cpp USES nvptx-workarounds)
nvptx_layer(nvptx-optimizer SOURCES optimizer/*.cpp USES nvptx-workarounds)
nvptx_layer(nvptx-verify SOURCES verify/*.cpp USES nvptx-workarounds)
nvptx_layer(nvptx-passes SOURCES *.cpp
  USES nvptx-abi nvptx-lower nvptx-memory nvptx-optimizer nvptx-verify)

nvptx_layer(nvptx-codegen-workarounds SOURCES workarounds/codegen/*.cpp
  workarounds/ptxas/*.cpp
  USES nvptx-workarounds nvptx-ptx)
