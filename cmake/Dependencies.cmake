# Finds what the libraries need. For libferry-matrix it sets:
#   FERRY_MATRIX        ON or OFF, in place of AUTO
#   matrix_links        the targets to link
#   matrix_flags        the same as flags, for those who link the installed archive
#   matrix_static_flags those and what they need in turn, for a wholly static program
#   FERRY_SUBSTITUTED   the libraries for which src/substitutes stands in

find_package(Threads REQUIRED)

# Only the headers: the driver itself is loaded at run time.
find_path(FERRY_OPENCL_INCLUDE_DIR CL/cl.h)
if(NOT FERRY_OPENCL_INCLUDE_DIR)
  message(WARNING "CL/cl.h was not found, so this build of Ferry has no OpenCL back end")
endif()

set(FERRY_SUBSTITUTED "")
if(NOT FERRY_MATRIX)
  return()
endif()

set(matrix_links Threads::Threads ${CMAKE_DL_LIBS} m)
set(matrix_flags "")
set(matrix_static_flags "")
set(missing "")
find_package(PkgConfig QUIET)
foreach(library lapacke openblas zlib json-c)
  string(MAKE_C_IDENTIFIER FERRY_${library} name)
  string(TOUPPER ${name} name)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(${name} QUIET IMPORTED_TARGET ${library})
  endif()
  if(TARGET PkgConfig::${name})
    list(APPEND matrix_links PkgConfig::${name})
    list(APPEND matrix_flags ${${name}_LDFLAGS})
    list(APPEND matrix_static_flags ${${name}_STATIC_LDFLAGS})
  else()
    list(APPEND missing ${library})
  endif()
endforeach()

# Those who name libgfortran leave out what its archive needs.
if("-lgfortran" IN_LIST matrix_static_flags)
  include(CheckLibraryExists)
  check_library_exists(quadmath quadmath_snprintf "" FERRY_HAS_QUADMATH)
  if(FERRY_HAS_QUADMATH)
    list(APPEND matrix_static_flags -lquadmath)
  endif()
endif()

list(JOIN missing ", " missing_names)
if(NOT missing)
  set(FERRY_MATRIX ON)
elseif(FERRY_BARE)
  set(FERRY_MATRIX ON)
  set(FERRY_SUBSTITUTED ${missing})
  set(without_openblas "the host multiplies in plain loops, so its timings are not OpenBLAS's")
  set(without_lapacke "systems are solved in plain loops, and decompositions are refused")
  set(without_zlib "gzipped files are refused")
  set(without_json-c "reading a file that has a .mtd sidecar is refused, and so is ferry report")
  foreach(library IN LISTS missing)
    message(NOTICE "Ferry has a substitute for ${library}: ${without_${library}}")
  endforeach()
elseif(FERRY_MATRIX STREQUAL "AUTO")
  set(FERRY_MATRIX OFF)
  message(STATUS "Ferry::matrix is left out, as pkg-config did not find ${missing_names}")
else()
  message(FATAL_ERROR "libferry-matrix needs ${missing_names}, which pkg-config did not find. "
    "Install what is missing (docs/install.md), or build libferry alone with -DFERRY_MATRIX=OFF.")
endif()
