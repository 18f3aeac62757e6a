find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(CMOCKA QUIET IMPORTED_TARGET cmocka)
endif()
if(NOT TARGET PkgConfig::CMOCKA)
  if(NOT FERRY_BARE)
    message(FATAL_ERROR "The tests need cmocka, which pkg-config did not find")
  endif()
  message(NOTICE "Ferry has a substitute for cmocka: a test that crashes ends its program")
  add_library(cmocka-substitute STATIC support/substitutes/cmocka.c)
  target_include_directories(cmocka-substitute PUBLIC support/substitutes)
  add_library(PkgConfig::CMOCKA ALIAS cmocka-substitute)
endif()

# ferry_add_test(NAME SOURCES file... LIBRARIES target...): one cmocka program.
function(ferry_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
  add_executable(test-${name} ${test_SOURCES})
  target_include_directories(test-${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test-${name} PRIVATE ${test_LIBRARIES} PkgConfig::CMOCKA m)
  add_test(NAME ${name} COMMAND test-${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

# What the tests with the label "cuda" run.
add_custom_target(cuda-tests)

# ferry_label_cuda(TEST TARGET): on NVIDIA's driver, such a test may skip only what takes a second
# device, another back end or the stand-in.
function(ferry_label_cuda name target)
  add_dependencies(cuda-tests ${target})
  set_tests_properties(${name} PROPERTIES LABELS cuda)
  if(FERRY_TEST_REAL_CUDA)
    set_property(TEST ${name} PROPERTY SKIP_RETURN_CODE)
    set(lacks "there is no CUDA device|there is no cuda:0|CUDA reported|cuBLAS|cuSPARSE|cuDNN")
    set_tests_properties(${name} PROPERTIES TIMEOUT 150
      FAIL_REGULAR_EXPRESSION "skipped: (${lacks});skipped, as there is no device")
  endif()
endfunction()

# ferry_test_on_cuda(NAME TARGET [VARIABLE=VALUE...]): a test that runs TARGET with CUDA as its device.
function(ferry_test_on_cuda name target)
  add_test(NAME ${name} COMMAND ${target})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77
    ENVIRONMENT "FERRY_TEST_BACKEND=cuda;FERRY_DEVICES=cuda;${ARGN}")
  ferry_label_cuda(${name} ${target})
  if(NOT FERRY_TEST_REAL_CUDA)
    ferry_use_standin(${name} ${target})
  endif()
endfunction()

# ferry_start_early(TEST...): they are long, so they should not be left to run alone at the end.
function(ferry_start_early)
  set_tests_properties(${ARGN} PROPERTIES COST 100)
endfunction()

# ferry_build_kernels_once(TEST...): for those with many. To save a kernel, PoCL builds it again.
function(ferry_build_kernels_once)
  set_property(TEST ${ARGN} APPEND PROPERTY ENVIRONMENT FERRY_CACHE_DIR=)
endfunction()

add_subdirectory(packaging)
add_subdirectory(cuda/standin)
add_subdirectory(runtime)
add_subdirectory(docs)
add_subdirectory(cuda)
if(FERRY_MATRIX)
  add_subdirectory(matrix)
  add_subdirectory(io)
  add_subdirectory(report)
  add_subdirectory(fuzz)
endif()
add_subdirectory(oclgrind)
