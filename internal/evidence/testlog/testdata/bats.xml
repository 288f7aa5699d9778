<?xml version="1.0" encoding="UTF-8"?>
<testsuites time="62">
<testsuite name="web.bats" tests="1" failures="1" time="60" timestamp="2026-03-04T10:00:02">
  <testcase classname="web.bats" name="serves traffic" time="60">
    <failure type="failure">(in test file tests/web.bats, line 12)
  `kubectl -n shop rollout status deploy/web&#39; failed
error: timed out waiting for the condition</failure>
  </testcase>
</testsuite>
</testsuites>
