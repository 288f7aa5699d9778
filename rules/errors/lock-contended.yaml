id: lock-contended
title: Two processes wanted the same lock or branch at once
class: flake
about: The one that comes second is turned away, and would succeed a moment later.
error: 'database is locked|Lock wait timeout exceeded|index\.lock\W+File exists|cannot lock ref|\[rejected\] .*\(fetch first\)|holding the xtables lock|TempDir RemoveAll cleanup: .*directory not empty|Error acquiring the state lock'
when:
  - check: match.count < 3 && (self.kind != "Pod" || self.gone || container(self).count < 2) && (self.kind != "Test" || complaint(self).reason != "waited")
    otherwise: It happens at every try.
key: '{{self.label}}'
fallback: true
remedy: Rerun. To fix it, retry with a pause, or give each test its own copy.
