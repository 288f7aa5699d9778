<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="shop-e2e" package="/src/e2e" time="385" timestamp="2026-03-04T09:59:55">
    <testcase name="[BeforeSuite]" classname="shop-e2e" status="passed" time="5"></testcase>
    <testcase name="[It] Scaling adds workers [slow]" classname="shop-e2e" status="failed" time="360">
      <failure message="Timed out after 300.000s.&#xA;Timed out waiting for 2 nodes to be created for MachineDeployment scale-x1/md-0" type="failed">[FAILED] Timed out after 300.000s.
Timed out waiting for 2 nodes to be created for MachineDeployment scale-x1/md-0&#xA;In [It] at: /src/e2e/scale_test.go:9 @ 03/04/26 10:05:10&#xA;</failure>
      <system-err>&gt; Enter [It] adds workers - /src/e2e/scale_test.go:7 @ 03/04/26 10:00:00.1&#xA;INFO: Creating namespace scale-x1&#xA;</system-err>
    </testcase>
    <testcase name="[It] Scaling removes workers" classname="shop-e2e" status="passed" time="20"></testcase>
    <testcase name="[It] Scaling to zero" classname="shop-e2e" status="pending" time="0"></testcase>
  </testsuite>
</testsuites>
