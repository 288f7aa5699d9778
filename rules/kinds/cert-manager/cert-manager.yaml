id: cert-manager
kinds: ["*"]
groups: [cert-manager.io, acme.cert-manager.io]
about: >-
  A Certificate owns its request, that its ACME order, and that its challenges. Each names the issuer. Old requests
  are kept. Defined in cert-manager/cert-manager, pkg/apis.
expectsStatus: self.age > duration("1m")
health:
  - when: self.kind != "Certificate" && condition(owner(self), "Ready").status == "True"
    is: healthy
  # Ready says only that the Secret is absent, or stays True while the old certificate lasts.
  - when: condition(self, "Issuing").status == "False" && condition(self, "Issuing").reason in ["Failed", "Denied", "InvalidRequest"]
    is: failing
    condition: Issuing
  - when: self.kind == "Challenge" && field(self, "status.state").text == "pending" && field(self, "status.reason").text != ""
    is: waiting
    reason: pending
    says: '{{ field(self, "status.reason") }}'
conditions:
  bad: [Denied, InvalidRequest]
phase:
  failing: [expired]
  waiting: [processing]
needs:
  - refs: spec.issuerRef
    kind: Issuer
  # A CA issuer signs with a Secret that another Certificate may be there to fill.
  - objects: >-
      field(self, "spec.ca.secretName").found ?
        (self.ns == "" ? objects(self, "Certificate") : neighbours(self, "Certificate"))
          .filter(c, field(c, "spec.secretName").text == field(self, "spec.ca.secretName").text) : []
controller: >-
  field(pod, "metadata.labels.app.kubernetes.io/name").text == "cert-manager" &&
  field(pod, "metadata.labels.app.kubernetes.io/component").text == "controller"
