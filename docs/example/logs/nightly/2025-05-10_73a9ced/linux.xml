<testsuite name="pytest" tests="4" failures="0" time="1.758" timestamp="2025-05-10T02:02:16">
  <testcase classname="tests.test_fuel" name="test_burn_time" time="0.02"/>
  <testcase classname="tests.test_orbit" name="test_reaches_orbit" time="0.402"/>
  <testcase classname="tests.test_report" name="test_prints_delta_v" time="0.113"/>
  <testcase classname="tests.test_telemetry" name="test_reconnects" time="1.223"/>
</testsuite>
