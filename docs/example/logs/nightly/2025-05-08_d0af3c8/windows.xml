<testsuite name="pytest" tests="4" failures="0" time="2.497" timestamp="2025-05-08T02:02:44">
  <testcase classname="tests.test_fuel" name="test_burn_time" time="0.03"/>
  <testcase classname="tests.test_orbit" name="test_reaches_orbit" time="0.66"/>
  <testcase classname="tests.test_report" name="test_prints_delta_v" time="0.159"/>
  <testcase classname="tests.test_telemetry" name="test_reconnects" time="1.648"/>
</testsuite>
