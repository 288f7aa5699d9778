id: node-port-taken
title: A node port was taken for a moment
class: flake
about: >-
  Node ports are handed out at random, and are freed only a moment after their Service is deleted. A port that another Service
  holds for good fails every time.
for: [Test]
error: 'nodePort: Invalid value: (?P<port>\d+): provided port is already allocated'
let:
  services: objects(self, "Service")
when:
  - check: 'size(services) > 0 ? !services.exists(s, items(field(s, "spec.ports")).exists(p, field(p, "nodePort").text == match.groups.port)) : missing(self, "No Services were collected, so nothing shows who held the port.")'
    otherwise: Another Service still holds the port.
key: '{{self.label}}'
fallback: true
remedy: Rerun. To fix it, let the API server choose the port, or retry.
