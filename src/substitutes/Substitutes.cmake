# For FERRY_BARE: puts the folders here in place of the libraries that were not found, by changing
# libferry-matrix's `sources`, `host_sources` and `include_dirs`.

set(here ${CMAKE_CURRENT_LIST_DIR})

# These have the library's own header and names.
foreach(library openblas lapacke)
  if(library IN_LIST FERRY_SUBSTITUTED)
    list(APPEND include_dirs ${here}/${library})
    list(APPEND host_sources ${here}/${library}/loops.c)
  endif()
endforeach()

# These replace the files that call the library.
if("lapacke" IN_LIST FERRY_SUBSTITUTED)
  list(FILTER sources EXCLUDE REGEX "/matrix/factors\\.c$")
  list(APPEND sources ${here}/lapacke/no_factors.c)
endif()
if("zlib" IN_LIST FERRY_SUBSTITUTED)
  list(FILTER sources EXCLUDE REGEX "/io/stream/(gzip|sink)\\.c$")
  list(APPEND sources ${here}/zlib/no_gzip.c)
endif()
if("json-c" IN_LIST FERRY_SUBSTITUTED)
  list(FILTER sources EXCLUDE REGEX "/io/spec/sidecar_parse\\.c$")
  list(APPEND sources ${here}/json-c/no_sidecars.c)
endif()
