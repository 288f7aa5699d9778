<?xml version="1.0" encoding="UTF-8"?>
<testsuites><testsuite name="pytest" errors="0" failures="1" time="6" timestamp="2026-03-04T10:00:00.5">
<testcase classname="tests.test_api" name="test_list" time="1"/>
<testcase classname="tests.test_api.TestPods" name="test_get[a.b]" time="5"><failure
    message="AssertionError: not 200"><![CDATA[def test_get(name):
>       assert get(name) == 200
E       assert 503 == 200]]></failure></testcase>
</testsuite></testsuites>
