id: login-refused
title: A server refuses the credentials
class: defect
about: A Pod that stays Ready can still be refused on every request.
error: password authentication failed for user|Access denied for user|WRONGPASS|NOAUTH Authentication|InvalidAccessKeyId|SignatureDoesNotMatch|invalid username-password pair
when:
  - check: trouble(self).reason != "Crashed"
    otherwise: The Pod exits over it, which other rules tell apart.
key: '{{self.label}}'
fallback: true
remedy: Make the client's credentials agree with the server's.
