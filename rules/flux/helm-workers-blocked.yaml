id: helm-workers-blocked
title: Stuck uninstalls hold every worker of helm-controller
class: flake
about: Releases of an earlier test are still being uninstalled, each holding a worker, so that a new release is never looked at.
for: [HelmRelease]
let:
  debt: owed(self)
  stuck: troubled(self).filter(o, o.kind == "HelmRelease" && trouble(o).reason == "Terminating")
when:
  - check: debt.reason == "NoStatus" && debt.lasted >= duration("1m")
    says: The release has never been reconciled
    quote: debt
  - check: size(stuck) >= 2
    says: Other releases have been uninstalling for minutes
    quote: stuck.map(o, trouble(o))
    otherwise: No group of releases is stuck uninstalling.
  - check: size(blockers(self)) == 0
subject: stuck[0]
explains: '[self] + stuck'
summary: '{{self}} has had no status for {{debt.lasted}}, while {{size(stuck)}} other releases are stuck uninstalling.'
supersedes: [stuck-controller, stuck-finalizer]
remedy: Rerun. To fix it, have each test wait until its releases are gone, or raise helm-controller's `--concurrent`.
