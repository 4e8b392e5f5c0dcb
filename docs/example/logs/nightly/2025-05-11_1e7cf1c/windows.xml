<testsuite name="pytest" tests="4" failures="1" time="2.412" timestamp="2025-05-11T02:02:47">
  <testcase classname="tests.test_fuel" name="test_burn_time" time="0.027"/>
  <testcase classname="tests.test_orbit" name="test_reaches_orbit" time="0.59"/>
  <testcase classname="tests.test_report" name="test_prints_delta_v" time="0.168">
    <failure message="UnicodeEncodeError: 'charmap' codec can't encode character '\u0394'"/>
  </testcase>
  <testcase classname="tests.test_telemetry" name="test_reconnects" time="1.627"/>
</testsuite>
