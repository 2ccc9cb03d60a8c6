# cmake --install, the CMake package, and CPack.

set(generated ${PROJECT_BINARY_DIR}/share)
add_custom_command(OUTPUT ${generated}/nvptx-opt.1 ${generated}/nvptx-opt
  COMMAND ${CMAKE_COMMAND} -E make_directory ${generated}
  COMMAND nvptx-opt --print-man-page > ${generated}/nvptx-opt.1
  COMMAND nvptx-opt --print-bash-completion > ${generated}/nvptx-opt
  DEPENDS nvptx-opt)
add_custom_target(manual ALL DEPENDS ${generated}/nvptx-opt.1)

set(private_dir ${CMAKE_INSTALL_LIBDIR}/nvptx-opt)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/nvptx-opt)
set(header_dir ${CMAKE_INSTALL_INCLUDEDIR}/nvptx-opt)

install(TARGETS nvptx-opt EXPORT Executable)
install(FILES ${generated}/nvptx-opt.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${generated}/nvptx-opt
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC)
install(FILES inputs/clang-cuda/basic.22.raw.ll
  DESTINATION ${CMAKE_INSTALL_DOCDIR}/inputs/clang-cuda)
# What is linked in asks for its notice to travel with it.
foreach(package llvm-22-dev libboost-program-options-dev libdtl-dev zlib1g-dev libzstd-dev
                libjemalloc-dev libc6-dev libstdc++6)
  install(FILES /usr/share/doc/${package}/copyright OPTIONAL
    DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses RENAME ${package})
endforeach()
if(NVPTX_OPT_PLUGIN)
  install(TARGETS nvptx-opt-plugin EXPORT Executable DESTINATION ${private_dir})
endif()

if(TARGET nvvm)
  # No loader searches this folder, so NVIDIA's library is never shadowed.
  install(TARGETS nvvm EXPORT Executable DESTINATION ${private_dir}/nvvm/lib64
    INCLUDES DESTINATION ${private_dir}/nvvm/include)
  install(FILES tool/nvvm/nvvm.h DESTINATION ${private_dir}/nvvm/include)
endif()

set_target_properties(nvptx-driver PROPERTIES EXPORT_NAME library)
target_compile_features(nvptx-driver PUBLIC cxx_std_20)
nvptx_layers_below(nvptx-driver layers)
install(TARGETS ${layers}
  EXPORT Library DESTINATION ${private_dir} INCLUDES DESTINATION ${header_dir})
foreach(header tool/driver/Compile.h tool/driver/Config.h tool/diff/DiffConfig.h
               passes/support/OptLevel.h passes/support/PassOptions.h
               passes/nvvm/GpuTarget.h)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION ${header_dir}/${folder})
endforeach()

include(CMakePackageConfigHelpers)
configure_file(scripts/cmake/nvptx-opt-config.cmake.in
  ${generated}/nvptx-opt-config.cmake @ONLY)
write_basic_package_version_file(${generated}/nvptx-opt-config-version.cmake
  COMPATIBILITY SameMinorVersion)
install(EXPORT Executable NAMESPACE nvptx-opt:: DESTINATION ${package_dir})
install(EXPORT Library NAMESPACE nvptx-opt:: DESTINATION ${package_dir})
install(FILES ${generated}/nvptx-opt-config.cmake
  ${generated}/nvptx-opt-config-version.cmake scripts/cmake/Llvm.cmake
  DESTINATION ${package_dir})

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "nvptx-opt maintainers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libclc-22, llvm-22-dev")
include(CPack)
