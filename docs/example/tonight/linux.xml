<testsuite name="pytest" tests="4" failures="1" time="1.733" timestamp="2025-05-13T02:01:21">
  <testcase classname="tests.test_fuel" name="test_burn_time" time="0.022">
    <failure message="assert 148.0 == 162.0"/>
  </testcase>
  <testcase classname="tests.test_orbit" name="test_reaches_orbit" time="0.38"/>
  <testcase classname="tests.test_report" name="test_prints_delta_v" time="0.109"/>
  <testcase classname="tests.test_telemetry" name="test_reconnects" time="1.222"/>
</testsuite>
