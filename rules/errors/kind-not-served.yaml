id: kind-not-served
title: A kind was not served when it was asked for
class: undetermined
about: A CRD is served only a moment after it is created, and clients cache what is served.
error: no matches for kind \\?"(?P<kind>\w+)|doesn.t have a resource type \\?"(?P<kind>[\w.-]+)|the server could not find the requested resource
subject: match.object
key: '{{self.label}} {{match.groups.kind}}'
passed:
  class: flake
  remedy: Rerun. To fix it, wait for the CRD to be `Established` before using its kind.
persisted:
  class: defect
  remedy: Install the CRD, in the version that is asked for.
fallback: true
remedy: Check that the CRD is installed, in the version that is asked for.
