<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="example.com/shop/cart" timestamp="0001-01-01T00:00:00Z">
    <testcase classname="example.com/shop/cart" name="TestTotal/tax" time="0.2">
      <failure message="Failed" type="">=== RUN   TestTotal/tax&#xA;    cart_test.go:9: got 1, want 2&#xA;--- FAIL: TestTotal/tax (0.20s)&#xA;</failure>
    </testcase>
    <testcase classname="example.com/shop/cart" name="TestTotal" time="0.2"><failure message="Failed" type="">--- FAIL: TestTotal (0.20s)</failure></testcase>
  </testsuite>
  <testsuite name="example.com/shop/slow">
    <testcase classname="" name="TestMain" time="0"><failure message="Failed" type="">panic: test timed out after 1s&#xA;</failure></testcase>
    <testcase classname="example.com/shop/slow" name="TestSlow" time="-1"><failure message="Failed" type="">=== RUN   TestSlow&#xA;</failure></testcase>
  </testsuite>
</testsuites>
