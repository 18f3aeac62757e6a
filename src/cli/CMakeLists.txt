# The ferry command.

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(ferry-cli ${sources})
target_link_libraries(ferry-cli PRIVATE ferry-dml ferry-report)
set_target_properties(ferry-cli PROPERTIES
  OUTPUT_NAME ferry
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# An error tells the user to run this, so it lies beside ferry.
if(top_level)
  configure_file(${PROJECT_SOURCE_DIR}/scripts/ferry-fetch-scripts ${PROJECT_BINARY_DIR} COPYONLY)
endif()
