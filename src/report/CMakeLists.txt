# `ferry report`. ferry-report offers report_write() and no other name; see report.h for why.

if("json-c" IN_LIST FERRY_SUBSTITUTED)
  add_library(ferry-report STATIC ../substitutes/json-c/no_report.c)
  target_include_directories(ferry-report PRIVATE ${PROJECT_SOURCE_DIR}/include ..)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(ferry-report-objects OBJECT ${sources})
ferry_embed(ferry-report-objects report_sources.h ${CMAKE_CURRENT_SOURCE_DIR}/page.css)
target_link_libraries(ferry-report-objects PUBLIC ferry-objects PkgConfig::FERRY_JSON_C)

ferry_join_objects(ferry-report.o KEEP report_write OBJECTS ferry-report-objects ferry-objects)
add_library(ferry-report STATIC ferry-report.o)
set_target_properties(ferry-report PROPERTIES LINKER_LANGUAGE C)
target_link_libraries(ferry-report INTERFACE PkgConfig::FERRY_JSON_C ${links})
