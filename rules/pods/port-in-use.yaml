id: port-in-use
title: A container's port is already in use
class: defect
about: Two containers of the Pod, or a Pod on the host's network and something on its node, listen on one port.
for: [Pod]
let:
  words: dying(self, "(?i)(address|port \\d+ (was|is)) already in use|EADDRINUSE")
when:
  - check: trouble(self).reason == "Crashed" && words.found
    says: It cannot listen
    quote: '[words, exit(self)]'
summary: '{{self}} exits because its port is already in use.'
key: '{{self.workload}}'
remedy: Give each container of the Pod a port of its own; on the host's network, check what else on the node listens there.
