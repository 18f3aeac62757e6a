# Kernels under Oclgrind, which finds races, divergent barriers and overruns. It is thousands of
# times slower than PoCL, so these programs keep their sizes small.

if(FERRY_SANITIZE)
  return()
endif()
if(NOT FERRY_OPENCL_INCLUDE_DIR)
  ferry_skip_test(oclgrind "this build has no OpenCL back end")
  return()
endif()
find_library(OCLGRIND_ICD oclgrind-rt-icd PATH_SUFFIXES oclgrind)
if(NOT OCLGRIND_ICD)
  ferry_skip_test(oclgrind "Oclgrind is not installed")
  return()
endif()
set(icd_file ${CMAKE_CURRENT_BINARY_DIR}/oclgrind.icd)
file(WRITE ${icd_file} "${OCLGRIND_ICD}\n")

# under_oclgrind(NAME TARGET [ARGUMENT...]): any test program, with Oclgrind as its OpenCL device.
function(under_oclgrind name target)
  add_test(NAME oclgrind-${name}
    COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${icd_file} $<TARGET_FILE:${target}> ${ARGN})
  set_tests_properties(oclgrind-${name} PROPERTIES TIMEOUT 600)
endfunction()

function(add_program name)
  add_executable(test-oclgrind-${name} ${name}.c)
  target_include_directories(test-oclgrind-${name} PRIVATE
    ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(test-oclgrind-${name} PRIVATE ${ARGN} PkgConfig::CMOCKA m)
endfunction()

under_oclgrind(groups test-runtime-groups)
under_oclgrind(pointers test-runtime-pointers) # it reports a kernel that touches mapped memory
under_oclgrind(log test-runtime-programs *a_failed_build*) # whose lines Oclgrind numbers wrongly

add_program(collectives runtime-fixture ferry-objects)
under_oclgrind(collectives test-oclgrind-collectives)

if(FERRY_MATRIX)
  add_program(matrix ferry-matrix)
  under_oclgrind(matrix test-oclgrind-matrix)
  add_program(fused ferry-matrix)
  target_sources(test-oclgrind-fused PRIVATE ../matrix/table.c)
  under_oclgrind(fused test-oclgrind-fused)
  add_program(neural ferry-matrix)
  target_sources(test-oclgrind-neural PRIVATE ../matrix/sliding.c ../matrix/table.c)
  under_oclgrind(neural test-oclgrind-neural)
endif()

# The check can fail: each of these passes only if its mistake is found.
add_program(planted runtime-fixture ferry-objects)
foreach(finding "race:data race" "divergence:divergence" "overrun:Invalid write")
  string(REPLACE ":" ";" finding ${finding})
  list(GET finding 0 kernel)
  list(GET finding 1 words)
  under_oclgrind(planted-${kernel} test-oclgrind-planted ${kernel})
  set_tests_properties(oclgrind-planted-${kernel} PROPERTIES
    PASS_REGULAR_EXPRESSION "${words}.*Oclgrind found mistakes")
endforeach()
