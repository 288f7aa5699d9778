id: program-panics
title: A program panics
class: defect
about: A server or controller that recovers from a panic stays Ready, and fails the same work again.
error: 'panic: runtime error|nil pointer dereference|caused apiserver to panic|Observed a panic|panic serving |index out of range \[|assignment to entry in nil map|interface conversion: '
subject: match.object
key: '{{match.object.label}}{{self.kind == "Test" ? self.label : ""}}'
passed:
  class: defect
fallback: true
remedy: Follow the stack trace after the quoted line to the first frame in this repository.
