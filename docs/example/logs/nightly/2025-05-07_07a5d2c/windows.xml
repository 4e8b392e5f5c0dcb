<testsuite name="pytest" tests="4" failures="0" time="2.642" timestamp="2025-05-07T02:00:12">
  <testcase classname="tests.test_fuel" name="test_burn_time" time="0.029"/>
  <testcase classname="tests.test_orbit" name="test_reaches_orbit" time="0.558"/>
  <testcase classname="tests.test_report" name="test_prints_delta_v" time="0.158"/>
  <testcase classname="tests.test_telemetry" name="test_reconnects" time="1.897"/>
</testsuite>
