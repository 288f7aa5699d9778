id: bootstrap-token-expired
title: The bootstrap token ran out before the node used it
class: flake
about: >-
  A machine boots so late that its join token has expired. kubeadm's preflight then finds no signature for the token in
  `cluster-info`, or is refused the `kubeadm-config` ConfigMap. The Machine stays Provisioned, with no Node.
for: [Machine]
patterns:
  rejected: >-
    could not find a JWS signature in the cluster-info ConfigMap|is invalid for this cluster or it has expired|(unable to fetch the kubeadm-config ConfigMap|failed to get config map).*(Unauthorized|provide credentials)
let:
  refusal: logged(self, rejected)
  token: field(ref(self, "spec.bootstrap.configRef"), "spec.joinConfiguration.discovery.bootstrapToken.token").text.split(".")[0]
  signatures: items(field(get(workloadCluster(self), "ConfigMap", "kube-public", "cluster-info"), "data"))
  unsigned: token != "" && size(signatures) > 0 && !signatures.exists(s, s.key == "jws-kubeconfig-" + token)
when:
  - check: '!field(self, "status.nodeRef").found && (refusal.found || unsigned)'
    otherwise: No Machine without a Node shows kubeadm being refused for its token.
  - check: refusal.found
    says: kubeadm is refused for its token
    otherwise: The machine's console shows no refusal of its token.
supports:
  - check: field(self, "status.phase").text.lowerAscii() == "provisioned"
    says: The Machine is provisioned, and has no Node
  - check: unsigned
    says: '`cluster-info` no longer has a signature for that token'
    quote: signatures.filter(s, s.key.startsWith("jws-"))
summary: '{{self}} booted after its bootstrap token had expired, so `kubeadm join` was refused and no Node registered.'
supersedes: [join-failed]
unlike: [join-failed, stuck-controller]
remedy: >-
  Rerun. To fix it, use a bootstrap provider that refreshes tokens until the node has joined (CABPK 0.1.2 and later), raise
  `--bootstrap-token-ttl`, or make machines boot sooner.
