id: hook-precedes-network
title: An install hook waits for a network that comes only after it
class: defect
about: >-
  Nodes are NotReady until a CNI is installed. A hook that runs before that must tolerate their taint, or the installation waits
  for itself.
for: [Pod]
message: had untolerated taint
when:
  - check: field(owner(self), "metadata.annotations.helm.sh/hook").text.contains("pre-")
    says: It is a hook that runs first
    otherwise: The Pod is no hook that must end before the rest is installed.
  - check: size(blockers(self)) > 0 && blockers(self).all(node, node.kind == "Node" && trouble(node).text.matches("cni plugin|NetworkPluginNotReady") && size(blockers(node)) == 0)
    says: The nodes have no CNI yet
    quote: trouble(blockers(self)[0])
    otherwise: The nodes are not merely waiting for a CNI to be installed.
summary: '{{self}} must end before the installation goes on, and cannot be scheduled until a CNI is installed.'
key: '{{self.workload}}'
remedy: Let the hook tolerate `node.kubernetes.io/not-ready` and use the host network, or run it after the CNI is installed.
