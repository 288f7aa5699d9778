id: helm-remediation-loop
title: Flux uninstalled a slow release and began again
class: flake
about: >-
  An install times out, Flux uninstalls it and starts over, and so throws away the progress made. The timeout is only a pointer, so
  the rule holds only where nothing below the release, present or deleted, has failed.
for: [HelmRelease]
state: any
let:
  undone: event(self, "^(Uninstall|Rollback)Succeeded")
  timeout: 'event(self, "^(Install|Upgrade)Failed: .*(?i:time(d )?out|deadline)")'
  guard: said(test(self), "(?i)remediat")
  history: items(field(self, "status.history")).map(entry, field(entry, "status")).filter(s, s.text in ["failed", "uninstalled"])
when:
  - check: undone.found && timeout.found || guard.found && size(history) > 0
    says: The release timed out, and was undone
    quote: '[timeout, undone] + history'
    otherwise: No release was undone after a timeout.
  - check: trouble(self).found || guard.found && (guard.text.contains(self.name) || self.created > start)
    says: The test fails on that
    quote: guard
    otherwise: The release has since been installed.
  - check: >-
      !roots(self).exists(root, trouble(root).status == "failing" ||
      root.kind == "Pod" && (event(root, "^(BackOff|Failed[A-Za-z]*|Killing): .*(?i:back-off|fail|nodes are)").found || pulling(root).found))
    otherwise: Something that the release waited for has failed, which explains the timeout.
  - check: '!roots(self).exists(root, root.kind == "Node" || root.group.matches("cluster\\.x-k8s\\.io|kubevirt\\.io") || root.name.matches("^(virt-launcher|importer)-"))'
    otherwise: The release waits for nodes that have not come up, which explains the timeout.
  - check: undone.count <= 2 || missing(self, "The release has timed out several times, which a lasting fault would cause too.")
explains: '[self] + roots(self).filter(root, root.kind == "Pod")'
summary: '{{self}} ran out of time, and Flux undid it and began again.'
key: '{{self.workload}}'
fallback: true
unlike: [chart-error]
remedy: Rerun. To fix it, use the `RetryOnFailure` strategy so that a retry keeps its progress, and give the release a realistic timeout.
