<testsuite name="pytest" tests="4" failures="0" time="2.645" timestamp="2025-05-04T02:02:29">
  <testcase classname="tests.test_fuel" name="test_burn_time" time="0.027"/>
  <testcase classname="tests.test_orbit" name="test_reaches_orbit" time="0.599"/>
  <testcase classname="tests.test_report" name="test_prints_delta_v" time="0.157"/>
  <testcase classname="tests.test_telemetry" name="test_reconnects" time="1.862"/>
</testsuite>
