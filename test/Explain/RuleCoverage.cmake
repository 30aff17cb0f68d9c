# The lit tests, as they run, must use nearly all of the shipped targets' rules.
set(runs ${CMAKE_CURRENT_BINARY_DIR}/rules.cov)
add_test(NAME reset-rule-coverage COMMAND ${CMAKE_COMMAND} -E rm -f ${runs})
add_test(NAME rule-coverage COMMAND tessel-coverage ${runs} -target=AMDGPU,RISCV -fail-under=95)
set_tests_properties(reset-rule-coverage PROPERTIES FIXTURES_SETUP NoRuns)
set_tests_properties(lit PROPERTIES
  ENVIRONMENT TESSEL_COVERAGE=${runs} FIXTURES_REQUIRED NoRuns FIXTURES_SETUP Runs)
set_tests_properties(rule-coverage PROPERTIES FIXTURES_REQUIRED Runs)
