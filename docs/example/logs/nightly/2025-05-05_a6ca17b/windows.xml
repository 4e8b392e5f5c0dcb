<testsuite name="pytest" tests="4" failures="1" time="2.791" timestamp="2025-05-05T02:01:48">
  <testcase classname="tests.test_fuel" name="test_burn_time" time="0.028"/>
  <testcase classname="tests.test_orbit" name="test_reaches_orbit" time="0.58"/>
  <testcase classname="tests.test_report" name="test_prints_delta_v" time="0.179"/>
  <testcase classname="tests.test_telemetry" name="test_reconnects" time="2.004">
    <failure message="TimeoutError: no answer within 2 s"/>
  </testcase>
</testsuite>
