target_sources(test-${name} PRIVATE ../matrix/setting.c ../matrix/sliding.c ../matrix/table.c)
set_property(TARGET test-${name} PROPERTY LINK_LIBRARIES
  ferry-matrix PkgConfig::CMOCKA Threads::Threads ${CMAKE_DL_LIBS} m)
if(FERRY_TEST_REAL_CUDA)
  ferry_test_on_cuda(${name}-real test-${name})
endif()
