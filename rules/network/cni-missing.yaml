id: cni-missing
title: No network plugin is installed
class: defect
about: A node stays NotReady until a plugin has written its configuration, and no DaemonSet but kube-proxy runs on it.
for: [Node]
message: NetworkPluginNotReady
when:
  - check: size(blockers(self)) == 0 && trouble(self).lasted >= duration("3m")
    otherwise: The node is young, or its plugin is in trouble.
  - check: objects(self, "Pod").exists(pod, pod.ns == "kube-system") && objects(self, "DaemonSet").all(d, d.name == "kube-proxy") && !objects(self, "Node").exists(node, ready(node))
    otherwise: Something is installed that may be the plugin.
  - check: size(objects(self, "DaemonSet")) > 0 || missing(self, "No DaemonSet was collected.")
explains: objects(self, "Node")
summary: '{{self}} has no network plugin, and no DaemonSet that could be one is in the snapshot.'
remedy: Install a CNI plugin before the tests, or find why its installation did not run.
