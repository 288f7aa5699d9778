id: public-service-failed
title: A public service failed or limited its rate
class: infrastructure
about: A well-known host outside the cluster answered with a server error or a rate limit, or the connection to it broke.
error: '(?P<host>(github\.com|githubusercontent\.com|github\.io|ghcr\.io|quay\.io|gcr\.io|docker\.(io|com)|k8s\.io|helm\.sh|golang\.org|googleapis\.com|amazonaws\.com|ecr\.aws|azure\.com|microsoft\.com|windows\.net|pypi\.org|pythonhosted\.org|apache\.org|crates\.io|hashicorp\.com|npmjs\.org|maven\.org|debian\.org|ubuntu\.com|redhat\.com|gitlab\.com|letsencrypt\.org|jetstack\.io|bitnami\.com|sigstore\.dev|pkg\.dev))[/:"'' ].*(\b(429|50[0234])\b:? ?(Too Many|Internal Server|Bad Gateway|Service (Temporarily )?Unavailable|Gateway Time)|TLS handshake timeout|connection reset by peer|unexpected EOF|i/o timeout|stream error|Read timed out|ECONNRESET|ETIMEDOUT|Client\.Timeout exceeded|: EOF)|toomanyrequests|API rate limit exceeded|secondary rate limit|RequestLimitExceeded|Throttling(Exception)?: Rate exceeded'
when:
  - check: match.groups.host == "" || match.text.matches(r'(https?://|oci://|lookup |host=.)[\w.-]*' + match.groups.host)
    otherwise: The name is that of an API group or an image, and not of the host that failed.
key: '{{match.groups.host}}{{match.groups.host == "" ? "rate limit" : ""}}'
fallback: true
remedy: Rerun. To fix it, retry with a pause, authenticate, or keep a copy near the runners.
