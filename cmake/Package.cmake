# The Debian package that cpack makes: everything that is installed, in one.

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_NAME ferry)
set(CPACK_PACKAGE_CONTACT "The Ferry authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "runtime for work that is larger than device memory")
set(CPACK_PACKAGE_DESCRIPTION
"Ferry keeps arrays coherent between a host and its accelerators. It orders
kernels by what they read and write, copies only stale bytes, and evicts when
the device is full.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY >=)

# What is linked is required. Drivers are loaded at run time, and the host needs none.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ocl-icd-libopencl1 | libopencl1, pocl-opencl-icd | opencl-icd")
if(FERRY_MATRIX)
  # SLEEF is loaded at run time too. Python is for ferry-fetch-scripts.
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", libsleef3, python3, python3-pip")
  # The demo's data, and what a program needs to link libferry-matrix.a.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "dataset-fashion-mnist, libopenblas-dev, liblapacke-dev, zlib1g-dev, libjson-c-dev, gfortran")
endif()

include(CPack)
