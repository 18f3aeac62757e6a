# ferry-gpu-races, which prints the table of ./dev gpu-check. It needs no toolkit to build.

file(GLOB sources CONFIGURE_DEPENDS *.c)
set(src ${PROJECT_SOURCE_DIR}/src)
add_executable(ferry-gpu-races ${sources} ../entrant.c ../race.c ../record.c ../support.c
  ${src}/backend/library.c ${src}/base/process.c ${src}/matrix/cuda/library.c)
target_include_directories(ferry-gpu-races PRIVATE .. ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(ferry-gpu-races PRIVATE ferry-dml Threads::Threads ${CMAKE_DL_LIBS} m)
target_compile_definitions(ferry-gpu-races PRIVATE
  HAS_OPENBLAS=$<NOT:$<IN_LIST:openblas,${FERRY_SUBSTITUTED}>>)
set_target_properties(ferry-gpu-races PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# ./dev gpu-check builds this by itself. Here it is only held to the project's warnings.
add_library(gpu-probe OBJECT probe/probe.c)
target_include_directories(gpu-probe PRIVATE ${src})

if(FERRY_TEST_REAL_CUDA OR FERRY_SANITIZE)
  return()
endif()
add_test(NAME gpu-races-rehearsal COMMAND ferry-gpu-races --tiny)
ferry_use_standin(gpu-races-rehearsal ferry-gpu-races)

# A race that fails says so, and the next still runs.
add_test(NAME gpu-races-failure COMMAND ferry-gpu-races --tiny gemm allocation)
set_tests_properties(gpu-races-failure PROPERTIES ENVIRONMENT FERRY_STANDIN_CUBLAS=0
  PASS_REGULAR_EXPRESSION "gemm +FAILED.*cuMemAllocAsync.*Races that failed: 1")
ferry_use_standin(gpu-races-failure ferry-gpu-races)
set_tests_properties(gpu-races-rehearsal gpu-races-failure PROPERTIES TIMEOUT 600)
