<testsuite name="pytest" tests="4" failures="1" time="2.503" timestamp="2025-05-12T02:02:32">
  <testcase classname="tests.test_fuel" name="test_burn_time" time="0.021"/>
  <testcase classname="tests.test_orbit" name="test_reaches_orbit" time="0.365"/>
  <testcase classname="tests.test_report" name="test_prints_delta_v" time="0.113"/>
  <testcase classname="tests.test_telemetry" name="test_reconnects" time="2.004">
    <failure message="TimeoutError: no answer within 2 s"/>
  </testcase>
</testsuite>
