# Installs the library. Every path is relative to the file that holds it, so the tree can be moved.
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/flamekit)
set(pkgconfig_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE dl_flag)
configure_file(flamekit.pc.in flamekit.pc @ONLY)
configure_package_config_file(flamekit-config.cmake.in flamekit-config.cmake
                              INSTALL_DESTINATION ${package_dir}
                              PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(flamekit-config-version.cmake COMPATIBILITY AnyNewerVersion)

set(made ${CMAKE_CURRENT_BINARY_DIR})
install(TARGETS flamekit)
install(DIRECTORY flamekit TYPE INCLUDE)
install(FILES ${made}/flamekit.pc DESTINATION ${pkgconfig_dir})
install(FILES ${made}/flamekit-config.cmake ${made}/flamekit-config-version.cmake DESTINATION ${package_dir})
