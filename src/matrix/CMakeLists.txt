# libferry-matrix, with the files of src/io. It uses nothing of libferry but the public API.

file(GLOB sources CONFIGURE_DEPENDS *.c cuda/*.c neural/*.c sparse/*.c)
file(GLOB_RECURSE io_sources CONFIGURE_DEPENDS ../io/*.c)
list(APPEND sources ${io_sources})
file(GLOB host_sources CONFIGURE_DEPENDS host/*.c)
set(include_dirs ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
include(../substitutes/Substitutes.cmake)

add_library(ferry-matrix-objects OBJECT ${sources})
target_include_directories(ferry-matrix-objects PRIVATE ${include_dirs})
target_link_libraries(ferry-matrix-objects PRIVATE ${matrix_links})
file(GLOB kernel_files CONFIGURE_DEPENDS kernels/*.cl shared/*.h)
ferry_embed(ferry-matrix-objects kernel_sources.h ${kernel_files})

include(CheckCSourceCompiles)
check_c_source_compiles([[
  __attribute__((target_clones("avx512f", "fma", "default"))) static int f(void) { return 0; }
  int main(void) { return f(); }]] FERRY_HAS_TARGET_CLONES)

# Each sanitizer's build leaves out the wider instruction sets, so that one machine tests all three.
# Clones are chosen while the library is being loaded, which is too early for ThreadSanitizer.
if(FERRY_SANITIZE MATCHES thread)
  set(widest_vector 16)
elseif(FERRY_SANITIZE)
  set(widest_vector 32)
else()
  set(widest_vector 64)
endif()

# The host's loops, once for floats and once for doubles. None of the flags changes a result but
# by fusing a multiplication with an addition.
foreach(doubles 0 1)
  set(loops ferry-matrix-loops-${doubles})
  add_library(${loops} OBJECT ${host_sources})
  target_include_directories(${loops} PRIVATE ${include_dirs})
  target_link_libraries(${loops} PRIVATE ${matrix_links})
  target_compile_definitions(${loops} PRIVATE DOUBLES=${doubles} WIDEST_VECTOR=${widest_vector})
  target_compile_options(${loops} PRIVATE -fno-math-errno -fno-trapping-math -ffp-contract=fast)
  if(NOT FERRY_SANITIZE)
    # Tracking variables through unrolled loops would double their time to compile.
    target_compile_options(${loops} PRIVATE
      $<$<NOT:$<CONFIG:Debug>>:-O3> $<$<CONFIG:RelWithDebInfo>:-g1>)
  endif()
  if(FERRY_HAS_TARGET_CLONES)
    target_compile_definitions(${loops} PRIVATE WITH_TARGET_CLONES)
  endif()
endforeach()

ferry_add_library(ferry-matrix AS matrix
  OBJECTS ferry-matrix-objects ferry-matrix-loops-0 ferry-matrix-loops-1
  LINKS ${matrix_links})
target_link_libraries(ferry-matrix PUBLIC ferry)
target_link_libraries(ferry-matrix-static INTERFACE ferry-static
  "$<BUILD_INTERFACE:${matrix_links}>" "$<INSTALL_INTERFACE:${matrix_flags}>")
