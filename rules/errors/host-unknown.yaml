id: host-unknown
title: A host name does not resolve
class: undetermined
about: A name that never resolves is misspelt, in another namespace, or of a Service that was not created.
error: '(?i)lookup (?P<host>[\w.-]+)( on \S+)?: no such host|bad address ''(?P<host>[\w.-]+)|Could not resolve host: (?P<host>[\w.-]+)|host not found in upstream "(?P<host>[\w.-]+)|ENOTFOUND (?P<host>[\w.-]+)|(host=|host name |resolve )[''"](?P<host>[\w.-]+)[''"].*(Name or service not known|No address associated)|Name or service not known|UnknownHostException'
when:
  - check: '!match.groups.host.matches(r''(github\.com|githubusercontent\.com|github\.io|ghcr\.io|quay\.io|gcr\.io|docker\.(io|com)|k8s\.io|helm\.sh|golang\.org|googleapis\.com|amazonaws\.com|ecr\.aws|azure\.com|microsoft\.com|windows\.net|pypi\.org|pythonhosted\.org|apache\.org|crates\.io|hashicorp\.com|npmjs\.org|maven\.org|debian\.org|ubuntu\.com|redhat\.com|gitlab\.com|letsencrypt\.org|jetstack\.io|bitnami\.com|sigstore\.dev|pkg\.dev)$'') && !mentioned(match).exists(o, o.name == match.groups.host.split(".")[0]) && !match.text.matches("^Failed: ")'
    otherwise: The name is well known, or is that of a Service which exists.
key: '{{self.label}} {{stableName(match.groups.host)}}'
passed:
  class: flake
  remedy: Rerun. To fix it, create the Service before its clients, or have them retry.
persisted:
  class: defect
  remedy: Correct the name, or create the Service.
fallback: true
remedy: Check that the name exists, and in which namespace.
