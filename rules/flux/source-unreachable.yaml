id: source-unreachable
title: A chart or Git source cannot be reached
class: infrastructure
about: Flux's source controller gets a timeout, a rate limit or a server error from a host outside the cluster.
for: [HelmRepository, HelmChart, GitRepository, OCIRepository]
message: '(?i)i/o timeout|TLS handshake timeout|connection reset|unexpected EOF|toomanyrequests|Too Many Requests|\b50[0234] (Internal|Bad|Service|Gateway)'
when:
  - check: size(blockers(self)) == 0 && !match.text.contains(".svc")
    otherwise: The source is inside the cluster.
  - check: >-
      !match.text.contains("i/o timeout") || recovered(self).found || match.text.matches(r'(github|gitlab|ghcr|quay|docker|k8s|googleapis|amazonaws)\.(com|io)') ||
      missing(self, "Nothing shows that the source's address has ever answered, so it may simply be wrong.")
summary: '{{self}} cannot be fetched: `{{match}}`.'
key: '{{self.workload}}'
remedy: Rerun. If it recurs, mirror the source close to the runners.
