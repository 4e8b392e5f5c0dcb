<testsuite name="pytest" tests="4" failures="1" time="2.541" timestamp="2025-05-02T02:02:19">
  <testcase classname="tests.test_fuel" name="test_burn_time" time="0.022"/>
  <testcase classname="tests.test_orbit" name="test_reaches_orbit" time="0.398"/>
  <testcase classname="tests.test_report" name="test_prints_delta_v" time="0.117"/>
  <testcase classname="tests.test_telemetry" name="test_reconnects" time="2.004">
    <failure message="TimeoutError: no answer within 2 s"/>
  </testcase>
</testsuite>
