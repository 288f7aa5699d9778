id: server-starting
title: A server was still starting
class: flake
about: The server itself says that it is not ready yet. One that never gets further shows as a Pod in trouble.
for: [Test]
error: 'the database system is (starting up|not yet accepting)|LOADING \w+ is loading the dataset|the cache is not started|container not found \(|is waiting to start: |does not have a host assigned'
when:
  - check: match.text.matches("database|LOADING|cache") || size(troubled(self)) == 0 && size(objects(self, "Pod")) > 0
    otherwise: Nothing shows that the container started in the end.
key: '{{self.label}}'
persisted:
  class: undetermined
  remedy: Find out why the server does not finish starting.
fallback: true
remedy: Rerun. To fix it, wait until the server is ready, or give it a readiness probe that says so.
