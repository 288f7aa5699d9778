id: kubeconfig-missing
title: kubectl has no cluster to talk to
class: defect
about: With no kubeconfig, clients fall back to `localhost:8080`.
for: [Test]
error: connection to the server localhost:8080 was refused|no configuration has been provided|context "[^"]+" does not exist|localhost:8080/\S*.*connection refused
when:
  - check: '!match.text.matches(r''localhost:8080/'') || match.text.matches(r''localhost:8080/(apis?\?|version|openapi)'')'
    otherwise: The port is that of another server.
key: '{{self.label}}'
remedy: Set `KUBECONFIG`, or check that the step which makes the cluster has run.
