find_package(Threads REQUIRED)

# One program, so that each kernel is built once for all the tests.
file(GLOB sources CONFIGURE_DEPENDS *.c)
ferry_add_test(matrix SOURCES ${sources} LIBRARIES ferry-matrix Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(test-matrix PRIVATE ${PROJECT_SOURCE_DIR}/src)

# The sanitizers do not see into kernels, so they are spared settings that differ only there. The
# CPU shape runs on OpenCL, and the GPU shape on CUDA.
ferry_build_kernels_once(matrix)
if(FERRY_SANITIZE MATCHES thread)
  set_property(TEST matrix APPEND PROPERTY ENVIRONMENT
    "FERRY_TEST_SETTINGS=@(general|@(host|host spilling|cpu-shape roomy) doubles)")
  set(settings "FERRY_TEST_SETTINGS=@(cublas|cusparse)")
elseif(FERRY_SANITIZE)
  set_property(TEST matrix APPEND PROPERTY ENVIRONMENT
    "FERRY_TEST_SETTINGS=!(gpu-shape *|cpu-shape tiny floats)")
  set(settings "FERRY_TEST_SETTINGS=@(general|cublas|cusparse|gpu-shape roomy doubles)")
elseif(FERRY_TEST_REAL_CUDA)
  set(settings "FERRY_TEST_SETTINGS=!(host *|cpu-shape *|@(gpu-shape|no-cublas) * @(floats|doubles))")
else()
  # Whole tiles for single rows are slow in the stand-in, and one type shows the same cuts.
  set(settings "FERRY_TEST_SETTINGS=!(host *|cpu-shape *|no-cublas tiny floats)")
endif()
ferry_test_on_cuda(matrix-cuda test-matrix ${settings})
ferry_start_early(matrix matrix-cuda)

# On a GPU the rest run side by side, and a sticky error in one setting spares the others.
if(FERRY_TEST_REAL_CUDA)
  foreach(kernels gpu-shape no-cublas)
    foreach(type floats doubles)
      set(name matrix-${kernels}-${type}-cuda)
      ferry_test_on_cuda(${name} test-matrix "FERRY_TEST_SETTINGS=${kernels} * ${type}")
      ferry_start_early(${name})
    endforeach()
  endforeach()
endif()

# With cuBLAS's operands swapped, a test must find a wrong cell.
if(NOT FERRY_TEST_REAL_CUDA)
  add_test(NAME matrix-cuda-swapped COMMAND test-matrix "gpu-shape roomy doubles" products_square)
  set_tests_properties(matrix-cuda-swapped PROPERTIES TIMEOUT 600
    ENVIRONMENT "FERRY_TEST_BACKEND=cuda;FERRY_STANDIN_SWAP_OPERANDS=1"
    PASS_REGULAR_EXPRESSION "cell .* of 33 x 33 is .*, not ")
  ferry_use_standin(matrix-cuda-swapped test-matrix)
endif()
