# Traces and their reports. Both programs read JSON, so a bare build may have neither.

if(NOT TARGET ferry-report-objects)
  ferry_skip_test(report "there is no json-c")
  return()
endif()

foreach(name trace report)
  ferry_add_test(${name} SOURCES test_${name}.c scratch.c
    LIBRARIES runtime-fixture ferry-objects PkgConfig::FERRY_JSON_C)
endforeach()
target_link_libraries(test-report PRIVATE ferry-report-objects)
ferry_test_on_cuda(trace-cuda test-trace)

set(bench ${PROJECT_SOURCE_DIR}/bench)
target_sources(test-report PRIVATE ${bench}/traffic_traces.c ${bench}/traffic_replay.c)
target_include_directories(test-report PRIVATE ${bench})
