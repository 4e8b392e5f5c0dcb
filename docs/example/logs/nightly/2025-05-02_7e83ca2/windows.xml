<testsuite name="pytest" tests="4" failures="0" time="2.525" timestamp="2025-05-02T02:00:52">
  <testcase classname="tests.test_fuel" name="test_burn_time" time="0.028"/>
  <testcase classname="tests.test_orbit" name="test_reaches_orbit" time="0.558"/>
  <testcase classname="tests.test_report" name="test_prints_delta_v" time="0.179"/>
  <testcase classname="tests.test_telemetry" name="test_reconnects" time="1.76"/>
</testsuite>
