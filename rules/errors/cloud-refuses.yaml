id: cloud-refuses
title: A cloud refuses a request for its content or its caller
class: defect
about: >-
  The parameters or the account's rights are wrong. Errors that a cloud gives for a resource that it has only just made do not
  count.
error: 'is not authorized to perform|UnauthorizedOperation|AuthorizationFailed|Required ''[\w.]+'' permission|(api error |Code[=:] ?\\?"?|CODE: )(InvalidParameter(Value|Combination)?|ValidationError|MissingParameter|MalformedPolicyDocument|InvalidAMIID\.\w+|UnsupportedOperation)\b|googleapi: Error 400: Invalid value'
when:
  - check: '!match.text.matches("Instance Profile|AssumeRole|recently granted")'
    otherwise: Rights and profiles take a while to spread.
key: '{{self.label}}'
passed:
  class: flake
  remedy: Rerun. To fix it, retry until the new right or resource has spread.
fallback: true
remedy: Correct the parameter, or grant the right.
