<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="chainsaw-report" time="70" tests="3" failures="1">
  <testsuite name="cache" tests="2" failures="1" errors="0" id="0" time="">
    <testcase name="cache" classname="" time="55.0">
      <failure message="------&#xA;v1/Pod/chainsaw-calm-owl/redis-0&#xA;------&#xA;* status.phase: Invalid value: &#34;Pending&#34;: Expected value: &#34;Running&#34;&#xA;&#xA;--- expected&#xA;+++ actual&#xA;-  phase: Running"></failure>
    </testcase>
    <testcase name="quota" classname="" time="11.0"></testcase>
    <testcase name="later" classname="" time="0"><skipped message=""></skipped></testcase>
  </testsuite>
</testsuites>
