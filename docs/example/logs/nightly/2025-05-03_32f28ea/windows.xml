<testsuite name="pytest" tests="4" failures="0" time="2.711" timestamp="2025-05-03T02:01:35">
  <testcase classname="tests.test_fuel" name="test_burn_time" time="0.03"/>
  <testcase classname="tests.test_orbit" name="test_reaches_orbit" time="0.626"/>
  <testcase classname="tests.test_report" name="test_prints_delta_v" time="0.178"/>
  <testcase classname="tests.test_telemetry" name="test_reconnects" time="1.877"/>
</testsuite>
