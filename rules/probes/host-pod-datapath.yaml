id: host-pod-datapath
title: The kubelet cannot reach a Pod that is listening
class: flake
about: >-
  The Pod's log says that it listens on the probed port and ends on SIGTERM without an error, while its twin on another node is fine. The
  path from the host to its Pods is broken on that node.
for: [Pod]
let:
  failing: probes(self).filter(p, p.status == "failing" && p.reason != "Readiness" && p.number > 0 && p.text.matches("refused|no route|i/o timeout|dial tcp"))
  listens: 'dying(self, "(?i)(listen|serv|start|bound|bind).*[: ]" + failing[0].groups.port + "\\b")'
  node: field(self, "spec.nodeName").text
  twins: siblings(self).filter(pod, owner(pod) == owner(self) && ready(pod) && field(pod, "spec.nodeName").text != node)
when:
  - check: size(failing) > 0 && exit(self).found && (exit(self).number == 0 || exit(self).number == 143)
    says: The probe cannot connect, and the container ends cleanly when it is killed
    quote: '[failing[0], exit(self)]'
    otherwise: No container that ends cleanly is killed by a probe that cannot connect.
  - check: listens.found && !listens.text.matches("127\\.0\\.0\\.1|localhost|\\[::1\\]") && !lastWords(self).found
    says: Its log says that it listens on that port
    quote: listens
    otherwise: Its log has an error, or does not show it listening on that port for all addresses.
  - check: size(twins) > 0 || missing(self, "The Pod has no healthy twin on another node to compare it with.")
    says: Its twin on another node is Ready
    quote: twins.map(pod, condition(pod, "Ready"))
summary: The kubelet of `{{node}}` cannot reach port {{failing[0].groups.port}} of {{self}}, which is listening, and keeps killing it.
unlike: [crash-at-start, probe-wrong-port]
remedy: Rerun. To find the fault, compare the CNI's endpoint and the routes for the Pod's address on that node with those on a good one.
