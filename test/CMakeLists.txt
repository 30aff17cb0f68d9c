find_package(GTest REQUIRED)
find_program(TESSEL_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

add_subdirectory(unit)
add_subdirectory(Embed)

# The examples are projects of their own, whose find_package(Tessel) this sends to the build.
file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/TesselConfig.cmake)
add_subdirectory(../examples/embedding examples/embedding)
add_subdirectory(../examples/custom-target examples/custom-target)
add_subdirectory(../examples/expressions examples/expressions)
foreach(name expressions sum-array acme-llc TesselAcme)
  tessel_set_cold(${name})
  tessel_set_warnings(${name})
endforeach()
tessel_precompile_headers(expressions)
tessel_precompile_headers(sum-array)
tessel_precompile_headers(acme-llc)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${TESSEL_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR})
include(Explain/RuleCoverage.cmake)
