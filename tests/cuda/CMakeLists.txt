# Each C file here is one program, which finds the stand-in for NVIDIA's libraries ahead of any real
# ones. A program that needs more than that says so in a .cmake file of the same name.

file(GLOB programs CONFIGURE_DEPENDS *.c)
if(NOT FERRY_MATRIX)
  list(FILTER programs EXCLUDE REGEX "/cudnn\\.c$")
endif()
foreach(program ${programs})
  get_filename_component(stem ${program} NAME_WE)
  string(REGEX REPLACE "^(test_)?(.+)" "cuda-\\2" name ${stem})
  ferry_add_test(${name} SOURCES ${program} LIBRARIES runtime-fixture ferry-objects)
  ferry_use_standin(${name} test-${name})
  include(${CMAKE_CURRENT_SOURCE_DIR}/${stem}.cmake OPTIONAL)
endforeach()

if(FERRY_TEST_REAL_CUDA)
  foreach(name cuda-backend_arrays cuda-backend_commands cuda-backend_kernels)
    ferry_test_on_cuda(${name}-real test-${name})
  endforeach()
endif()
