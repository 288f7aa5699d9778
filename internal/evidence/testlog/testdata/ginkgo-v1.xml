<?xml version="1.0" encoding="ISO-8859-1"?>
  <testsuite name="Store Suite" tests="1" failures="1" time="13">
    <testcase name="Backups restore a volume" classname="Store Suite" time="12.5">
      <failure type="Failure">/src/backup_test.go:12&#xA;&#x1B;[91mNo Control Plane machines came into existence.�[0m&#xA;/src/backup_test.go:20</failure>
      <system-out>[1mSTEP[0m: Destroying namespace &#34;backup-17&#34; for this suite.</system-out>
    </testcase>
  </testsuite>
