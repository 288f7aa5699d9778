id: certificate-misnamed
title: A certificate is for another name
class: defect
about: The server answers, and not as the one that the client meant.
error: 'x509: certificate is (valid for .*, not|not valid for any names)|doesn.t contain any IP SANs|server gave HTTP response to HTTPS client'
key: '{{self.label}}'
fallback: true
remedy: Add the name to the certificate, or call the server by a name and scheme that it serves.
