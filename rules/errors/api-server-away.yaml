id: api-server-away
title: The API server did not answer
class: undetermined
about: >-
  The API server or etcd was restarting, overloaded or cut off. That is no fault of the change only if it answers again afterwards.
error: 'request did not complete within|unable to return a response in the time|connection to the server \S+ was refused|Unable to connect to the server: (net/http|EOF|unexpected|dial|read|context|http2)|apiserver (not ready|is shutting down)|http2: (client connection lost|server sent GOAWAY)|(:6443|"https://[^"/]+/(apis?|version|openapi)\b).*(connection refused|reset by peer|EOF|i/o timeout|handshake timeout)'
when:
  - check: '!match.text.matches("localhost:8080|failed calling webhook")'
    otherwise: The client has no kubeconfig, or it is a webhook that does not answer.
passed:
  class: infrastructure
  remedy: Rerun. If it recurs, read the API server's and etcd's logs for that time, and check the runner's disk and memory.
fallback: true
remedy: 'Keep the control plane''s logs: nothing shows whether the API server came back.'
