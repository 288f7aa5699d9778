<testsuites name="chainsaw-report">
  <testsuite name="queue" package="suites/mq" failures="1" time="60" timestamp="2026-03-04T10:00:00Z">
    <properties><property name="namespace" value="chainsaw-wry-eel"></property></properties>
    <testcase name="install" classname="" time="5"></testcase>
    <testcase name="wait" classname="" time="55"><failure message="exit status 1"></failure></testcase>
  </testsuite>
</testsuites>
