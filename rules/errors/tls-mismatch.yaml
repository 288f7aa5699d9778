id: tls-mismatch
title: Two sides do not agree on TLS
class: defect
about: One of them speaks no TLS, another version of it, or has a key that is not its certificate's.
error: 'tls: (protocol version not supported|private key does not match|first record does not look like|no application protocol|certificate required|no cipher suite supported|client offered only unsupported)|Client sent an HTTP request to an HTTPS server|plain HTTP request was sent to HTTPS port|WRONG_VERSION_NUMBER|SSL routines.{0,20}wrong version number|x509: certificate (relies on legacy Common Name|specifies an incompatible key usage)|server (does not support SSL|refused TLS connection)|SSL is not enabled on the server'
when:
  - check: '!match.text.matches("^Unhealthy: ")'
    otherwise: It is the kubelet's own probe.
key: '{{self.label}}'
fallback: true
remedy: Make the scheme, the TLS settings and the keys of both sides agree.
