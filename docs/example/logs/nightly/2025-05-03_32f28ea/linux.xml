<testsuite name="pytest" tests="4" failures="0" time="1.604" timestamp="2025-05-03T02:00:27">
  <testcase classname="tests.test_fuel" name="test_burn_time" time="0.021"/>
  <testcase classname="tests.test_orbit" name="test_reaches_orbit" time="0.373"/>
  <testcase classname="tests.test_report" name="test_prints_delta_v" time="0.12"/>
  <testcase classname="tests.test_telemetry" name="test_reconnects" time="1.09"/>
</testsuite>
