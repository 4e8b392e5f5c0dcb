<testsuite name="pytest" tests="4" failures="0" time="1.659" timestamp="2025-05-04T02:01:16">
  <testcase classname="tests.test_fuel" name="test_burn_time" time="0.021"/>
  <testcase classname="tests.test_orbit" name="test_reaches_orbit" time="0.406"/>
  <testcase classname="tests.test_report" name="test_prints_delta_v" time="0.12"/>
  <testcase classname="tests.test_telemetry" name="test_reconnects" time="1.112"/>
</testsuite>
