# ferry_join_objects(FILE KEEP pattern OBJECTS object_library... [FLAGS objcopy_flag...])
#
# Makes one object file, in which every name that does not match the pattern is local. Section groups
# go too, or the linker might drop ours, now local, for a program's of that name.
function(ferry_join_objects file)
  cmake_parse_arguments(PARSE_ARGV 1 joined "" "KEEP" "OBJECTS;FLAGS")
  list(TRANSFORM joined_OBJECTS REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  separate_arguments(flags NATIVE_COMMAND "${CMAKE_C_COMPILER_ARG1} ${CMAKE_C_FLAGS}")
  add_custom_command(OUTPUT ${file}
    COMMAND ${CMAKE_C_COMPILER} ${flags} -fno-lto -w -r -nostdlib -o ${file} ${objects}
    COMMAND ${CMAKE_OBJCOPY} ${joined_FLAGS} --wildcard --keep-global-symbol=${joined_KEEP}
            --remove-section=.group ${file}
    DEPENDS ${joined_OBJECTS} ${objects}
    COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

# ferry_add_library(TARGET AS name OBJECTS object_library... LINKS item...)
#
# Makes libTARGET.so, which users know as Ferry::name, and libTARGET.a, which is the target
# TARGET-static and Ferry::name-static. Both offer the public API and no other symbol. LINKS are for
# the shared one.
function(ferry_add_library target)
  cmake_parse_arguments(PARSE_ARGV 1 library "" "AS" "OBJECTS;LINKS")
  list(TRANSFORM library_OBJECTS REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)

  add_library(${target} SHARED ${objects})
  target_link_libraries(${target} PRIVATE ${library_LINKS})
  target_link_options(${target} PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  set_target_properties(${target} PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION 0 EXPORT_NAME ${library_AS})
  add_library(Ferry::${library_AS} ALIAS ${target})

  # Hidden names still collide in an archive. Once its objects are one, they can be made local.
  ferry_join_objects(${target}.o KEEP ferry_* OBJECTS ${library_OBJECTS} FLAGS --localize-hidden)
  add_library(${target}-static STATIC ${target}.o)
  set_target_properties(${target}-static PROPERTIES
    OUTPUT_NAME ${target} LINKER_LANGUAGE C EXPORT_NAME ${library_AS}-static)
  add_library(Ferry::${library_AS}-static ALIAS ${target}-static)

  foreach(form ${target} ${target}-static)
    target_include_directories(${form} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  endforeach()
endfunction()
