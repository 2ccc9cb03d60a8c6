find_path(DTL_INCLUDE_DIR dtl/dtl.hpp)
if(NOT DTL_INCLUDE_DIR)
  message(FATAL_ERROR "The diff library dtl was not found. Install libdtl-dev, "
    "or name the folder that holds dtl/dtl.hpp with -DDTL_INCLUDE_DIR=.")
endif()

nvptx_layer(nvptx-diff SOURCES *.cpp USES nvptx-nvvm nvptx-ptx
  LLVM analysis bitreader bitwriter core demangle passes)
target_include_directories(nvptx-diff SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# dtl 1.20 declares a setter const, which clang 19 and later reject. Its headers
# are therefore used through a corrected copy.
file(COPY ${DTL_INCLUDE_DIR}/dtl DESTINATION . PATTERN Diff.hpp EXCLUDE)
file(READ ${DTL_INCLUDE_DIR}/dtl/Diff.hpp header)
string(REPLACE "enableTrivial () const" "enableTrivial ()" header "${header}")
file(GENERATE OUTPUT dtl/Diff.hpp CONTENT "${header}")

# The page is one file: page.html with its style and scripts pasted in.
foreach(part page.html page.css model.js scope.js code.js scroller.js cards.js
    compare.js kernels.js sidebar.js app.js)
  string(MAKE_C_IDENTIFIER ${part} variable)
  file(READ page/${part} ${variable})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${part})
endforeach()
string(CONFIGURE "${page_html}" page @ONLY)
file(CONFIGURE OUTPUT PageTemplate.inc CONTENT "R\"html(@page@)html\"" @ONLY)
