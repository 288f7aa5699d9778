id: listens-on-loopback
title: A server listens only on loopback, where its probe cannot reach it
class: defect
about: The kubelet probes the Pod's own address. The log shows the probed port bound to `127.0.0.1` or `localhost`.
for: [Pod]
let:
  failing: probes(self).filter(p, p.status == "failing" && p.number > 0 && p.text.contains("refused") && !p.text.matches(r'127\.0\.0\.1|localhost|\[::1\]'))
  listens: 'dying(self, "(?i)(listen|serving|running on|bound).*[^0-9]" + failing[0].groups.port + "\\b")'
when:
  - check: size(failing) > 0 && listens.text.matches(r'(127\.0\.0\.1|localhost|\[::1\]):' + failing[0].groups.port + r'\b') && !dying(self, r'(0\.0\.0\.0|\[::\]|\*):' + failing[0].groups.port + r'\b').found
    says: It listens on loopback
    quote: listens
    otherwise: Its log does not show that port bound to loopback alone.
  - check: failing[0].count >= 3
    says: The probe is refused at the Pod's address
    quote: failing[0]
    otherwise: No probe keeps being refused.
  - check: '!exit(self).found || exit(self).number in [0, 137, 143] && exit(self).reason != "OOMKilled"'
    otherwise: The container exits by itself.
  - check: size(blockers(self)) == 0 && !siblings(self).exists(pod, owner(pod) == owner(self) && ready(pod))
    otherwise: Its twin is Ready, or it waits for something else that is broken.
summary: '{{self}} listens on port {{failing[0].groups.port}} of loopback only, so its probe is refused.'
key: '{{self.workload}}'
passed:
  class: defect
unlike: [host-pod-datapath]
remedy: Bind the server to `0.0.0.0` or `::`.
