# What cmake --install puts where. Each part finds the others by a relative path, so the tree may
# be installed under any prefix, and moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(templates ${CMAKE_CURRENT_LIST_DIR})
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Ferry)
set(doc_dir ${CMAKE_INSTALL_DATAROOTDIR}/doc/ferry)

file(GLOB headers CONFIGURE_DEPENDS include/ferry/*)
set(libraries ferry)

if(FERRY_MATRIX)
  list(APPEND libraries ferry-matrix)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET ferry-cli APPEND PROPERTY INSTALL_RPATH $ORIGIN/${bin_to_lib})
  set_property(TARGET ferry-matrix APPEND PROPERTY INSTALL_RPATH $ORIGIN)
  install(TARGETS ferry-cli)
  install(PROGRAMS scripts/ferry-fetch-scripts TYPE BIN)
  install(FILES docs/ferry.1 docs/ferry-fetch-scripts.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES examples/fashion.dml DESTINATION ${CMAKE_INSTALL_DATADIR}/ferry)
else()
  list(FILTER headers EXCLUDE REGEX "/(decompose|engine|io|matrix|neural|select|sparse)\\.h$")
endif()

install(FILES ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ferry)
install(FILES README.md LICENSE DESTINATION ${doc_dir})
install(DIRECTORY docs examples DESTINATION ${doc_dir}
  PATTERN CMakeLists.txt EXCLUDE PATTERN *.1 EXCLUDE)

file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN matrix_static_flags " " matrix_private_libs)
foreach(library IN LISTS libraries)
  install(TARGETS ${library} ${library}-static EXPORT FerryTargets
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  configure_file(${templates}/${library}.pc.in ${library}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${library}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

# A later release never breaks the API.
write_basic_package_version_file(FerryConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT FerryTargets NAMESPACE Ferry:: DESTINATION ${package_dir})
install(FILES ${templates}/FerryConfig.cmake ${PROJECT_BINARY_DIR}/FerryConfigVersion.cmake
  DESTINATION ${package_dir})
