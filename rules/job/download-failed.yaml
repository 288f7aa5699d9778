id: download-failed
title: A download from a public host failed
class: infrastructure
about: >-
  A step gets a server error, a rate limit or a broken connection from a well-known host. A failed request to anything else may be the
  product's own fault, and does not count.
for: [Test]
patterns:
  public: >-
    (https://|Connecting to |lookup |resolve host: )(github\.com|ghcr\.io|quay\.io|gcr\.io|docker\.io|dl\.k8s\.io|get\.helm\.sh)|githubusercontent\.com|api\.github\.com|\.github\.io/|registry\.k8s\.io|(registry-1|auth)\.docker\.io|download\.docker\.com|docker\.pkg\.dev|(proxy|sum)\.golang\.org|storage\.googleapis\.com|factory\.talos\.dev|deb\.debian\.org|(archive|security)\.ubuntu\.com|alpinelinux\.org
  broken: >-
    (?i)returned error: (HTTP/\S+ )?(429|50[0234])|\b(429|50[0234]):? (Too Many|Internal Server|Bad Gateway|Service Unavailable|Gateway Time)|toomanyrequests|TLS handshake timeout|connection reset by peer|Could not resolve host|failure (in name resolution|resolving)|dial tcp \S+ i/o timeout|stream error: stream ID
let:
  failure: said(self, broken)
  host: 'said(self, public).found ? said(self, public) : logged(self, public)'
when:
  - check: failure.found
    says: The download fails
  - check: >-
      failure.text.contains("toomanyrequests") || said(self, public).found ||
      failure.text.startsWith("curl: ") && self.name.matches(r'^Run curl .*https://(github\.com|[a-z]+\.githubusercontent\.com|[a-z]+\.k8s\.io|get\.helm\.sh)/') ||
      host.found && failure.text.matches("curl|wget") && failure.time - host.time < duration("30s") && host.time <= failure.time
    says: It is from a public host
    quote: host
    otherwise: The request that failed is not seen to go to a public host.
summary: '{{self}} failed on a download: `{{failure}}`.'
unlike: [compile-error]
remedy: Rerun. To fix it, retry the download with a pause, or cache what it fetches.
