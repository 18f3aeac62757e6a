# The documentation names only what exists, and its snippets do what it says.

foreach(subject names guarantees)
  add_test(NAME docs-${subject} COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/check_${subject}.cmake)
endforeach()

if(FERRY_SANITIZE) # the sanitizers have nothing to add
  return()
endif()

foreach(program build_kernel program)
  add_executable(docs-${program} ${program}.c)
  target_link_libraries(docs-${program} PRIVATE ferry)
endforeach()

# The distribution's Python comes first, as it is the one that ./dev gives pytest to.
find_program(PYTHON NAMES python3 HINTS /usr/bin)
execute_process(COMMAND ${PYTHON} -c "import pytest" RESULT_VARIABLE lacks_pytest ERROR_QUIET)
if(lacks_pytest OR NOT FERRY_MATRIX OR NOT FERRY_INSTALL OR FERRY_BARE)
  ferry_skip_test(docs-pages "it needs a full build, and pytest")
  return()
endif()
add_test(NAME docs-pages
  COMMAND ${PYTHON} -B -m pytest -q -rsf -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(docs-pages PROPERTIES TIMEOUT 600
  ENVIRONMENT "FERRY=$<TARGET_FILE:ferry-cli>;CC=${CMAKE_C_COMPILER}")
