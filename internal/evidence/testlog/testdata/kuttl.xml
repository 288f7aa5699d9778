<testsuites name="">
  <testsuite name="e2e" timestamp="2026-03-04T11:00:00+01:00" time="40">
    <testsuite name="scale" timestamp="2026-03-04T11:00:00+01:00" time="39">
      <testcase classname="scale" name="setup" timestamp="2026-03-04T11:00:00+01:00" time="1" assertions="0"></testcase>
      <testcase classname="scale" name="step 1-up" timestamp="2026-03-04T11:00:01+01:00" time="30" assertions="1">
        <failure message="failed in step 1-up" type="">resource StatefulSet:kuttl-test-tidy-fox/db: .status.readyReplicas: value mismatch</failure>
      </testcase>
    </testsuite>
  </testsuite>
</testsuites>
