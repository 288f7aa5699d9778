id: test-panic
title: The code under test panics
class: defect
about: A Go test dies of a runtime error. A test that times out panics too, and is not this.
for: [Test]
message: '(panic: |\[PANICKED\].*|^\s*)runtime error: (?P<what>[a-z ]+)|fatal error: (?P<what>concurrent map [a-z ]+)|WARNING: (?P<what>DATA RACE)'
summary: '{{self}} dies of `{{match.groups.what.trim()}}`.'
key: '{{self}}'
remedy: Follow the stack trace after the quoted line to the first frame in this repository.
