# These reach inside libferry, so they link its objects rather than the shared library.

add_library(runtime-fixture STATIC fixture.c invariants.c meddler.c native.c)
target_include_directories(runtime-fixture PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(runtime-fixture PUBLIC ferry-objects PkgConfig::CMOCKA)

set(not_on_cuda "graph|opencl|structures") # they never open the tested device

file(GLOB programs CONFIGURE_DEPENDS test_*.c)
foreach(program ${programs})
  string(REGEX REPLACE ".*test_(.*)\\.c" "runtime-\\1" name ${program})
  ferry_add_test(${name} SOURCES ${program} LIBRARIES runtime-fixture ferry-objects)
  if(NOT name MATCHES ${not_on_cuda})
    ferry_test_on_cuda(${name}-cuda test-${name})
  endif()
endforeach()
if(NOT FERRY_TEST_REAL_CUDA)
  foreach(name runtime-allocations runtime-memory_model runtime-transfers)
    ferry_test_on_cuda(${name}-cuda-modest test-${name} FERRY_STANDIN_VERSION=12000
      FERRY_STANDIN_PEER=0 FERRY_STANDIN_CONCURRENT_MANAGED=0)
  endforeach()
endif()
set(sabotaged malloc calloc realloc free mmap munmap pthread_create
  open fopen fread mkostemp mkdir rename unlink ftruncate fallocate write pread pwrite)
list(TRANSFORM sabotaged PREPEND LINKER:--wrap=)
foreach(name exhaustion sweep)
  target_sources(test-runtime-${name} PRIVATE saboteur.c)
  target_link_options(test-runtime-${name} PRIVATE ${sabotaged})
endforeach()
target_sources(test-runtime-sweep PRIVATE tour.c)
target_link_options(test-runtime-model PRIVATE LINKER:--wrap=ferry_pool_take)
set(bench ${PROJECT_SOURCE_DIR}/bench)
target_sources(test-runtime-traffic PRIVATE ${bench}/traffic_traces.c ${bench}/traffic_replay.c)
target_include_directories(test-runtime-traffic PRIVATE ${bench})
ferry_start_early(runtime-sweep runtime-model runtime-pressure)
ferry_build_kernels_once(runtime-collectives runtime-groups runtime-split)

# PoCL has the finest shared memory. Other drivers make the host and the device take turns.
foreach(svm coarse none)
  foreach(name runtime-pointers runtime-memory_model runtime-pressure runtime-check_writes)
    add_test(NAME ${name}-svm-${svm} COMMAND test-${name})
    set_tests_properties(${name}-svm-${svm} PROPERTIES ENVIRONMENT FERRY_TEST_SVM=${svm} TIMEOUT 600)
  endforeach()
endforeach()

# Correct programs keep their results under FERRY_CHECK, and it has nothing to say about them.
set(checked test-runtime-memory_model test-runtime-spread)
if(FERRY_EXAMPLES)
  list(APPEND checked example-kd_tree example-particles)
endif()
foreach(target ${checked})
  string(REGEX REPLACE "^test-" "" name ${target}-checked)
  add_test(NAME ${name} COMMAND ${target})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT FERRY_CHECK=1 TIMEOUT 600
    FAIL_REGULAR_EXPRESSION "FERRY_CHECK: " SKIP_RETURN_CODE 77)
endforeach()

if(CMAKE_CXX_COMPILER_LOADED)
  ferry_add_test(runtime-cplusplus SOURCES cplusplus.cpp LIBRARIES ferry)
else()
  ferry_skip_test(runtime-cplusplus "there is no C++ compiler")
endif()

if(NOT FERRY_SANITIZE)
  add_test(NAME runtime-library COMMAND ${CMAKE_COMMAND} -DLIBRARY=$<TARGET_FILE:ferry>
    -DOBJDUMP=${CMAKE_OBJDUMP} -DNM=${CMAKE_NM} -P ${CMAKE_CURRENT_SOURCE_DIR}/check_library.cmake)
endif()

function(add_mixing_test name compiler language standard)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -DCOMPILER=${compiler} -DLANGUAGE=${language}
    -DSTANDARD=${standard} -DINCLUDE=${PROJECT_SOURCE_DIR}/include
    -P ${CMAKE_CURRENT_SOURCE_DIR}/check_mixing.cmake)
endfunction()
if(NOT FERRY_SANITIZE)
  add_mixing_test(runtime-mixing-c ${CMAKE_C_COMPILER} c c11)
endif()
if(NOT FERRY_SANITIZE AND CMAKE_CXX_COMPILER_LOADED)
  add_mixing_test(runtime-mixing-cplusplus ${CMAKE_CXX_COMPILER} c++ c++17)
endif()
