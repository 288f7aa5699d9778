id: stream-broke
title: A stream from the API server to a kubelet broke
class: infrastructure
about: >-
  `exec`, `logs` and `port-forward` go through the API server to the kubelet. That way is sound if the collector has read logs
  over it afterwards.
for: [Test]
error: 'error dialing backend: (EOF|No agent available|context deadline|.*(i/o timeout|reset by peer|connection timed out|tls: internal error))|websocket: close 1006|error reading from error stream|error sending request: Post \S+/(exec|attach|portforward)\S* (EOF|.*reset by peer)|error: Timeout occurred|error creating (error|forwarding) stream'
when:
  - check: '!troubled(self).exists(o, o.kind == "Node" || o.name.contains("konnectivity"))'
    otherwise: A node or the tunnel is in trouble.
  - check: objects(self, "Pod").filter(pod, lastLine(pod).found).size() > 0 || missing(self, "No Pod's log was collected, so nothing shows that the kubelets answered again.")
key: '{{self.label}}'
fallback: true
supersedes: [connection-failed]
remedy: Rerun. To fix it, retry the call. If it recurs, read the kubelet's and the tunnel's logs.
