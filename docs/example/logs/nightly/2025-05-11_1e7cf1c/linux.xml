<testsuite name="pytest" tests="4" failures="0" time="1.729" timestamp="2025-05-11T02:02:31">
  <testcase classname="tests.test_fuel" name="test_burn_time" time="0.019"/>
  <testcase classname="tests.test_orbit" name="test_reaches_orbit" time="0.384"/>
  <testcase classname="tests.test_report" name="test_prints_delta_v" time="0.121"/>
  <testcase classname="tests.test_telemetry" name="test_reconnects" time="1.205"/>
</testsuite>
