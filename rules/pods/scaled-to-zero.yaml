id: scaled-to-zero
title: A Service's workload is scaled to zero
class: defect
about: Nothing looks unhealthy. The rule needs a sign that the Service is wanted, or that the workload was scaled down a short while ago.
for: [Service]
let:
  empty: providers(self).filter(w, field(w, "spec.replicas").text == "0")
  scaled: event(empty[0], "Scaled down .*(to 0|to 0 from \\d+)$|SuccessfulDelete")
  managed: >-
    (neighbours(self, "ScaledObject") + neighbours(self, "HorizontalPodAutoscaler")).exists(a, field(a, "spec.scaleTargetRef.name").text == empty[0].name) ||
    owner(empty[0]).found
when:
  - check: trouble(self).reason == "NoPods" && size(empty) > 0 && size(empty) == size(providers(self))
    says: The workload asks for no replica
    quote: field(empty[0], "spec.replicas")
  - check: size(victims(self)) > 0 || size(clients(self)) > 0 || !managed && (scaled.recent || empty[0].age < duration("30m"))
    says: The Service is wanted, or was scaled down lately
    quote: '[scaled, trouble(self)]'
    otherwise: Nothing is set up to call the Service.
  - check: size(victims(self)) > 0 || size(clients(self)) > 0 || missing(self, "Nothing is seen to call the Service, so it may be off by design.")
subject: empty[0]
summary: '{{empty[0]}} has no replicas, so {{self}} has no endpoints.'
key: '{{empty[0].workload}}'
remedy: Set the replicas above zero, or find what scaled the workload down.
