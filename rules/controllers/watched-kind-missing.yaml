id: watched-kind-missing
title: A controller watches a kind that the cluster does not serve
class: defect
about: Its cache never fills, so it exits after two minutes over what looks like a timeout. The kind is named some lines earlier.
for: [Pod]
log: 'no matches for kind \\*"(?P<kind>\w+)\\*" in (?:versions? \[?|group )\\*"(?P<group>[a-z0-9.-]+)'
when:
  - check: trouble(self).reason == "Crashed" && exit(self).reason != "OOMKilled" && lastWords(self).text.matches("(?i)caches? to (be )?sync|no matches for kind")
    says: It exits over that
    quote: lastWords(self)
    otherwise: The Pod does not exit over it.
  - check: >-
      size(blockers(self)) == 0 && !troubled(self).exists(o, o.kind == "APIService" && o.name.endsWith("." + match.groups.group)) &&
      !objects(self, "CustomResourceDefinition").exists(crd, crd.name.endsWith("." + match.groups.group) && crd.created > match.time - duration("10s"))
    otherwise: The API is down, or appeared just after it was asked for.
  - check: >-
      !troubled(self).exists(o, o.kind in ["HelmRelease", "Kustomization", "Package"] && o != self && !(o in victims(self))) ||
      missing(self, "Another release is in trouble, and may be what would create it.")
summary: '{{self}} exits because the cluster does not serve `{{match.groups.kind}}` of `{{match.groups.group}}`.'
key: '{{self.workload}} {{match.groups.kind}}'
remedy: Install the CRD, in the version that the controller asks for, before the controller.
