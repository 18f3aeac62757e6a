# A stand-in for NVIDIA's libraries; see ../README.md.

find_package(Threads REQUIRED)
add_custom_target(standin)

# ferry_use_standin(TEST TARGET): the test, which runs TARGET, loads these libraries.
function(ferry_use_standin test target)
  add_dependencies(${target} standin)
  set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT
    LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/standin)
  if(NOT CMAKE_CXX_COMPILER_LOADED)
    set_property(TEST ${test} PROPERTY DISABLED ON)
  endif()
endfunction()

if(NOT CMAKE_CXX_COMPILER_LOADED)
  ferry_skip_test(standin "it runs kernels through a C++ compiler, and there is none")
  return()
endif()

set(CMAKE_C_VISIBILITY_PRESET default)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/standin)
include_directories(${PROJECT_SOURCE_DIR}/tests)
link_libraries(Threads::Threads ${CMAKE_DL_LIBS})
# All of it runs under one lock. The sanitizer still sees that lock, and each memcpy.
if(FERRY_SANITIZE STREQUAL thread)
  add_compile_options(-fno-sanitize=thread)
endif()

# add_standin(NAME VERSION source...) makes libNAME.so.VERSION.
function(add_standin name version)
  add_library(standin-${name}-${version} SHARED ${ARGN})
  set_target_properties(standin-${name}-${version} PROPERTIES OUTPUT_NAME ${name}
    SUFFIX .so.${version})
  target_link_options(standin-${name}-${version} PRIVATE LINKER:-Bsymbolic-functions,-z,nodelete)
  add_dependencies(standin standin-${name}-${version})
endfunction()

file(GLOB builtins device/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${builtins})
set(hash "")
foreach(header ${builtins})
  file(READ ${header} text)
  string(SHA1 hash "${hash}${text}")
endforeach()
string(SUBSTRING ${hash} 0 8 hash)

add_library(standin-image OBJECT image.c)
target_compile_definitions(standin-image PRIVATE STANDIN_BUILTINS_HASH=0x${hash}U)
add_library(standin-compiler OBJECT compile.c rewrite.c)
target_compile_definitions(standin-compiler PRIVATE STANDIN_COMPILER="${CMAKE_CXX_COMPILER}"
  STANDIN_COMPILER_IS_GNU=$<CXX_COMPILER_ID:GNU>
  STANDIN_BUILTINS="${CMAKE_CURRENT_SOURCE_DIR}/device/builtins.h")

add_standin(cuda 1 blocks.c context.c copy.c device.c entry.c grid.c handles.c launch.c memory.c
  module.c pool.c schedule.c stream.c symbols.c $<TARGET_OBJECTS:standin-image>)
set_source_files_properties(grid.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=all) # see fiber.h

foreach(toolkit 12 13)
  add_standin(nvrtc ${toolkit} nvrtc.c $<TARGET_OBJECTS:standin-compiler>
    $<TARGET_OBJECTS:standin-image>)
  add_standin(cublas ${toolkit} cublas.c)
  target_link_libraries(standin-cublas-${toolkit} PRIVATE standin-cuda-1)
  target_compile_definitions(standin-nvrtc-${toolkit} PRIVATE STANDIN_TOOLKIT=${toolkit})
  target_compile_definitions(standin-cublas-${toolkit} PRIVATE STANDIN_TOOLKIT=${toolkit})
endforeach()

add_standin(cusparse 12 cusparse.c)
target_link_libraries(standin-cusparse-12 PRIVATE standin-cuda-1)

add_standin(cudnn 9 cudnn.c cudnn_objects.c)
target_link_libraries(standin-cudnn-9 PRIVATE standin-cuda-1)
target_include_directories(standin-cudnn-9 PRIVATE ${PROJECT_SOURCE_DIR}/src)

foreach(subject abi driver kernels)
  ferry_add_test(standin-${subject} SOURCES self/${subject}.c
    LIBRARIES standin-cuda-1 standin-nvrtc-13 standin-cublas-13)
  target_include_directories(test-standin-${subject} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  ferry_use_standin(standin-${subject} test-standin-${subject})
endforeach()
find_package(CUDAToolkit QUIET)
target_include_directories(test-standin-abi SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
