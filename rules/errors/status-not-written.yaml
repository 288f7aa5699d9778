id: status-not-written
title: '`kubectl wait` met an object that had no status yet'
class: flake
about: Some versions of kubectl give up at once if the conditions are still null.
for: [Test]
error: '\.status\.conditions accessor error: <nil> is of the type <nil>'
fallback: true
remedy: Rerun. To fix it, retry the wait, or use a newer kubectl.
