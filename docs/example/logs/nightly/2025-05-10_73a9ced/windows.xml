<testsuite name="pytest" tests="4" failures="1" time="2.624" timestamp="2025-05-10T02:02:55">
  <testcase classname="tests.test_fuel" name="test_burn_time" time="0.031"/>
  <testcase classname="tests.test_orbit" name="test_reaches_orbit" time="0.653"/>
  <testcase classname="tests.test_report" name="test_prints_delta_v" time="0.165">
    <failure message="UnicodeEncodeError: 'charmap' codec can't encode character '\u0394'"/>
  </testcase>
  <testcase classname="tests.test_telemetry" name="test_reconnects" time="1.775"/>
</testsuite>
