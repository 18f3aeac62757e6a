# ferry-bench. A new benchmark is a file here, and a line in the table in main.c.

if(NOT FERRY_MATRIX OR FERRY_SUBSTITUTED)
  message(FATAL_ERROR "The benchmarks need libferry-matrix, built without substitutes")
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(CLBLAST REQUIRED IMPORTED_TARGET clblast)
pkg_search_module(STARPU REQUIRED IMPORTED_TARGET starpu-1.4 starpu-1.3)
find_package(OpenCL REQUIRED)
enable_language(CXX)

# ViennaCL's work is in its kernels, and its headers take long to optimize.
set_source_files_properties(sparse_viennacl.cpp PROPERTIES COMPILE_OPTIONS "-O0;-g0")
set_source_files_properties(starpu_peer.c PROPERTIES
  COMPILE_DEFINITIONS BUILD_FOLDER="${PROJECT_BINARY_DIR}")

file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
add_executable(ferry-bench ${sources})
target_compile_definitions(ferry-bench PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(ferry-bench PRIVATE ferry-matrix PkgConfig::FERRY_OPENBLAS PkgConfig::CLBLAST
  PkgConfig::STARPU OpenCL::OpenCL m)
set_target_properties(ferry-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# What scripts/overheads.py compares the command's start with.
add_executable(ferry-bench-empty scripts/empty.c)
target_link_options(ferry-bench-empty PRIVATE LINKER:--no-as-needed)
target_link_libraries(ferry-bench-empty PRIVATE ferry-matrix m)
set_target_properties(ferry-bench-empty PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
