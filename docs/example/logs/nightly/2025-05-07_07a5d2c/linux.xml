<testsuite name="pytest" tests="4" failures="0" time="1.726" timestamp="2025-05-07T02:01:14">
  <testcase classname="tests.test_fuel" name="test_burn_time" time="0.018"/>
  <testcase classname="tests.test_orbit" name="test_reaches_orbit" time="0.399"/>
  <testcase classname="tests.test_report" name="test_prints_delta_v" time="0.113"/>
  <testcase classname="tests.test_telemetry" name="test_reconnects" time="1.196"/>
</testsuite>
