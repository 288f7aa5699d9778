id: namespace-not-ready
title: A new namespace was used before its controllers had set it up
class: flake
about: The controller manager makes the `default` service account and a quota's status a moment after the namespace or quota.
error: serviceaccount \\?"default\\?" not found|No API token found for service account|status unknown for quota|unable to find annotation openshift\.io/sa\.scc
when:
  - check: self.kind == "Test" || recovered(self).found
    otherwise: A controller retries, so for it the race passes by itself.
passed:
  class: flake
remedy: Rerun. To fix it, wait for the namespace's `default` service account before creating Pods in it.
