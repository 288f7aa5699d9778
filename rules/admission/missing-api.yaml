id: missing-api
title: An API that is asked for does not exist
class: defect
about: No CRD or aggregated API serves the kind or version. The same words appear while an aggregated API is down, so that is checked first.
for: [Test, HelmRelease, Kustomization]
message: >-
  no matches for kind \\?"(?P<kind>\w+)\\?" in (?:versions? \[?|group )\\?"(?P<group>[a-z0-9.-]+)|no matches for (?P<group>[a-z0-9.-]+)/v\w+|could not find the requested resource \((?:post|get) [a-z]+\.(?P<group>[a-z0-9.-]+)\)|the server doesn't have a resource type "(?P<kind>[\w.-]+)"
let:
  api: 'match.groups.group != "" ? match.groups.group : match.groups.kind'
when:
  - check: '!troubled(self).exists(o, o.kind == "APIService" && (match.groups.group == "" || o.name.endsWith("." + api)))'
    otherwise: The aggregated API that serves the group is down.
  - check: >-
      size(blockers(self)) == 0 && !troubled(self).exists(o, o.kind == "HelmRelease" && o != self && !(o in victims(self)) &&
      api.split(".").exists(word, size(word) > 3 && o.name.contains(word)))
    otherwise: The release that would bring the API is in trouble itself.
  - check: >-
      !objects(self, "CustomResourceDefinition").exists(crd, crd.name.endsWith("." + api) && crd.created > match.time - duration("10s")) &&
      !objects(self, "APIService").exists(a, a.name.endsWith("." + api) && condition(a, "Available").found && condition(a, "Available").time > match.time)
      || match.text == ""
    otherwise: The API appeared just after it was asked for.
summary: '{{self}} asks for `{{api}}`, which the cluster does not serve.'
key: '{{api}}'
passed:
  class: flake
  remedy: Rerun. To fix it, wait for the CRD to be `Established` before using its kind.
unlike: [api-not-ready]
remedy: Install the CRD or API before it is used, or correct the group, version and kind.
