id: acme-for-reserved-domain
title: An ACME certificate for a reserved domain
class: harmless
about: No public authority issues for `example.org` and its like, so such certificates are pending in green runs too.
for: [Certificate, CertificateRequest, Order, Challenge]
let:
  certificate: >-
    [self, owner(self), owner(owner(self))].filter(o, field(o, "spec.dnsNames").found || field(o, "spec.dnsName").found)
  names: items(field(certificate[0], "spec.dnsNames")) + [field(certificate[0], "spec.dnsName")]
when:
  - check: size(certificate) > 0 && names.exists(name, name.text.matches("(^|\\.)(example\\.(org|com|net)|test|invalid|example)$"))
  - check: >-
      self.kind in ["Order", "Challenge"] || field(self, "spec.issuerRef.name").text.matches("(?i)letsencrypt|acme|zerossl") ||
      ([self] + owned(self)).exists(o, owned(o).exists(part, part.kind == "Order"))
