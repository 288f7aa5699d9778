id: coredns-loop
title: CoreDNS forwards to itself
class: undetermined
about: The node's `resolv.conf` names a local stub resolver, which inside the Pod is CoreDNS itself.
for: [Pod]
log: 'plugin/loop: Loop \('
summary: '{{self}} exits because its upstream resolver is itself, so nothing in the cluster can resolve names.'
remedy: Point the kubelet's `resolvConf` at a file with real upstream servers, such as `/run/systemd/resolve/resolv.conf`.
