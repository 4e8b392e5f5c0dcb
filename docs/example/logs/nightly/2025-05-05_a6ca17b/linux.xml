<testsuite name="pytest" tests="4" failures="0" time="1.767" timestamp="2025-05-05T02:01:47">
  <testcase classname="tests.test_fuel" name="test_burn_time" time="0.02"/>
  <testcase classname="tests.test_orbit" name="test_reaches_orbit" time="0.427"/>
  <testcase classname="tests.test_report" name="test_prints_delta_v" time="0.112"/>
  <testcase classname="tests.test_telemetry" name="test_reconnects" time="1.208"/>
</testsuite>
