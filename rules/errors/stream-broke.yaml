id: stream-broke
title: A stream from the API server to a kubelet broke
class: undetermined
about: '`exec`, `logs` and `port-forward` go through the API server to the kubelet. A break passes if the cluster is well afterwards.'
for: [Test]
error: 'error dialing backend: (EOF|No agent available|context deadline|.*(i/o timeout|reset by peer|connection timed out|tls: internal error))|:10250/(containerLogs|exec|attach|portForward)/\S* (EOF|unexpected EOF|.*reset by peer)|websocket: close 1006|error reading from error stream|error sending request: Post \S+/(exec|attach|portforward)\S* (EOF|.*reset by peer)|error: Timeout occurred|error creating (error|forwarding) stream'
when:
  - check: '!troubled(self).exists(o, o.kind == "Node" || o.name.contains("konnectivity"))'
    otherwise: A node or the tunnel is in trouble.
key: '{{self.label}}'
passed:
  class: infrastructure
  remedy: Rerun. To fix it, retry the call. If it recurs, read the kubelet's and the tunnel's logs.
fallback: true
supersedes: [connection-failed]
remedy: Keep the nodes' state and the kubelets' logs, which would show whether they answered again.
