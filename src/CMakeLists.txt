# libferry: every folder here but those of the matrix library and the command.

file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c *.cl *.cuh)
list(FILTER files EXCLUDE REGEX "^(matrix|io|dml|cli|report|substitutes|backend/opencl)/")
list(TRANSFORM files PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(c_files ${files})
list(FILTER c_files INCLUDE REGEX "\\.c$")
list(FILTER files EXCLUDE REGEX "\\.c$")

add_library(ferry-objects OBJECT ${c_files})
ferry_embed(ferry-objects embedded_sources.h ${files})
target_include_directories(ferry-objects PUBLIC ${PROJECT_SOURCE_DIR}/include .)
set(links Threads::Threads ${CMAKE_DL_LIBS} m)
target_link_libraries(ferry-objects PUBLIC ${links})

if(FERRY_OPENCL_INCLUDE_DIR)
  file(GLOB opencl_sources CONFIGURE_DEPENDS backend/opencl/*.c)
  target_sources(ferry-objects PRIVATE ${opencl_sources})
  target_include_directories(ferry-objects SYSTEM PUBLIC ${FERRY_OPENCL_INCLUDE_DIR})
  target_compile_definitions(ferry-objects PUBLIC FERRY_WITH_OPENCL)
endif()

ferry_add_library(ferry AS ferry OBJECTS ferry-objects LINKS ${links})
target_link_libraries(ferry-static INTERFACE ${links})

if(FERRY_MATRIX)
  add_subdirectory(matrix)
  add_subdirectory(dml)
  add_subdirectory(report)
  add_subdirectory(cli)
endif()
