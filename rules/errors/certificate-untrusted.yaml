id: certificate-untrusted
title: A certificate is not trusted
class: undetermined
about: >-
  A CA bundle is often injected a moment after its user is created. One that never comes, or is the wrong one, fails every time.
error: 'x509: certificate signed by unknown authority|x509: certificate has expired or is not yet valid'
let:
  servers: mentioned(match).filter(o, o.kind in ["Service", "Pod"])
subject: 'size(servers) > 0 ? servers[0] : self'
key: '{{self.label}}'
passed:
  class: flake
  remedy: Rerun. To fix it, wait until the CA bundle has been injected.
persisted:
  class: defect
  remedy: Give the client the CA that signed the certificate.
fallback: true
remedy: Compare the CA that the client has with the one that signed the certificate.
