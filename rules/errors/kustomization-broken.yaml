id: kustomization-broken
title: Kustomize cannot build the manifests
class: defect
about: A resource or the target of a patch is not where the kustomization says.
error: accumulating (resources|components)|failed to find unique target for patch|no resource matches strategic merge patch|may not add resource with an already registered id|unable to find one of .kustomization\.yaml|invalid Kustomization|(add|replace|remove) operation does not apply
when:
  - check: '!match.text.matches("https?://|git@|github.com/") || match.text.contains("404")'
    otherwise: It failed to fetch a remote base.
key: '{{self.label}}'
fallback: true
remedy: Fix the kustomization. `kustomize build` shows the error without a cluster.
