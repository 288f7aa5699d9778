id: kind-not-registered
title: A program does not know a kind that it uses
class: defect
about: A Go client can only use the types that were added to its scheme.
error: no kind (is|"\w+" is) registered for
subject: match.object
key: '{{self.label}}'
fallback: true
remedy: Add the API group to the client's scheme.
