<testsuite name="pytest" tests="4" failures="0" time="2.792" timestamp="2025-05-06T02:01:28">
  <testcase classname="tests.test_fuel" name="test_burn_time" time="0.028"/>
  <testcase classname="tests.test_orbit" name="test_reaches_orbit" time="0.619"/>
  <testcase classname="tests.test_report" name="test_prints_delta_v" time="0.169"/>
  <testcase classname="tests.test_telemetry" name="test_reconnects" time="1.976"/>
</testsuite>
