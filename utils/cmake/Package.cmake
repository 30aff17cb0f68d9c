# What is installed besides the libraries and tools, and the Debian package of it all.
# The layout is fixed, since tessel-tblgen finds its includes from where it lies.

install(DIRECTORY include/tessel DESTINATION include)
install(DIRECTORY targets DESTINATION share/tessel FILES_MATCHING PATTERN *.td)
install(DIRECTORY docs examples DESTINATION share/doc/tessel)
install(FILES README.md LICENSE DESTINATION share/doc/tessel)
install(PROGRAMS utils/update-mir-checks DESTINATION bin RENAME tessel-update-mir-checks)

include(CMakePackageConfigHelpers)
set(package_dir lib/cmake/Tessel)
# Not at the top of the build folder, where find_package would take them for a package.
set(generated ${PROJECT_BINARY_DIR}/utils/cmake)
configure_package_config_file(utils/cmake/TesselConfig.cmake.in ${generated}/TesselConfig.cmake
                              INSTALL_DESTINATION ${package_dir} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(${generated}/TesselConfigVersion.cmake
                                 COMPATIBILITY SameMinorVersion)
install(FILES ${generated}/TesselConfig.cmake ${generated}/TesselConfigVersion.cmake
              utils/cmake/TesselFunctions.cmake utils/cmake/Llc.cpp.in utils/cmake/Target.cpp.in
              utils/cmake/Target.h.in
        DESTINATION ${package_dir})
install(EXPORT Tessel NAMESPACE Tessel:: FILE TesselExports.cmake DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CPACK_PACKAGE_CONTACT "The Tessel project")
  string(CONCAT CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Tessel compiles TableGen patterns to byte-coded match tables, and runs them\n"
    "over generic MIR. This package has the tools, the plugin for clang and llc,\n"
    "the libraries with their headers, and the descriptions of the targets.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # LLVM's .td files and headers, and what its CMake package names.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "llvm-${LLVM_VERSION_MAJOR}-dev, libzstd-dev, zlib1g-dev")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-${LLVM_VERSION_MAJOR}, cmake, python3")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_SOURCE_GENERATOR "")
  include(CPack)
endif()
