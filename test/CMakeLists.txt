find_package(GTest REQUIRED)
find_program(TESSEL_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

add_subdirectory(unit)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${TESSEL_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR})
include(Explain/RuleCoverage.cmake)
