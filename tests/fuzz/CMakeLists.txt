# libFuzzer targets, one for each reader and one for scripts. ./dev fuzz builds and runs them.
option(FERRY_FUZZ "Build the fuzzers, which needs clang and changes libferry-matrix" OFF)

# Compiled in any case, so that they cannot fall behind.
add_library(fuzz-harness OBJECT harness.c)
target_link_libraries(fuzz-harness PUBLIC ferry-matrix m)
add_library(fuzz-script-harness OBJECT script.c)
target_link_libraries(fuzz-script-harness PUBLIC ferry-dml)
if(NOT FERRY_FUZZ)
  return()
endif()

target_compile_options(ferry-matrix-objects PRIVATE -fsanitize=fuzzer-no-link)
target_compile_definitions(ferry-matrix-objects PRIVATE FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
foreach(reader csv text mm libsvm npy idx binary sidecar folder)
  add_executable(fuzz-${reader})
  target_link_libraries(fuzz-${reader} PRIVATE fuzz-harness)
  target_link_options(fuzz-${reader} PRIVATE -fsanitize=fuzzer)
  list(APPEND fuzzers fuzz-${reader})
endforeach()

target_compile_options(ferry-dml PRIVATE -fsanitize=fuzzer-no-link)
add_executable(fuzz-dml)
target_link_libraries(fuzz-dml PRIVATE fuzz-script-harness)
target_link_options(fuzz-dml PRIVATE -fsanitize=fuzzer)
add_custom_target(fuzzers DEPENDS ${fuzzers} fuzz-dml)
