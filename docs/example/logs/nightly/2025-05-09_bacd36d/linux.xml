<testsuite name="pytest" tests="4" failures="0" time="1.729" timestamp="2025-05-09T02:00:54">
  <testcase classname="tests.test_fuel" name="test_burn_time" time="0.018"/>
  <testcase classname="tests.test_orbit" name="test_reaches_orbit" time="0.376"/>
  <testcase classname="tests.test_report" name="test_prints_delta_v" time="0.108"/>
  <testcase classname="tests.test_telemetry" name="test_reconnects" time="1.227"/>
</testsuite>
