id: object-invalid
title: The API server rejects an object as invalid
class: defect
about: Validation gives the same answer every time.
error: '" is invalid: |\(Invalid\)|strict decoding error|unknown field \\?"|field not declared in schema|error validating data|[Ff]ield is immutable|updates to statefulset spec for fields other than|error converting YAML to JSON|cannot be handled as a|[Tt]oo long: (must have at most|may not be)|request is too large|Apply failed with \d+ conflicts?'
when:
  - check: '!match.text.matches("already allocated|failed to download openapi")'
    otherwise: What is refused depends on what else the cluster holds.
key: '{{self.label}}'
fallback: true
remedy: Change the object as the message asks.
