<testsuite name="pytest" tests="4" failures="1" time="2.552" timestamp="2025-05-08T02:02:27">
  <testcase classname="tests.test_fuel" name="test_burn_time" time="0.02"/>
  <testcase classname="tests.test_orbit" name="test_reaches_orbit" time="0.421"/>
  <testcase classname="tests.test_report" name="test_prints_delta_v" time="0.107"/>
  <testcase classname="tests.test_telemetry" name="test_reconnects" time="2.004">
    <failure message="TimeoutError: no answer within 2 s"/>
  </testcase>
</testsuite>
