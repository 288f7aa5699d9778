id: runtime-exits
title: The container runtime exits at every start
class: defect
about: Its binary does not suit the machine image, or it refuses its configuration. The kubelet then exits for want of it.
for: [Machine, Node]
log: '(containerd|crio|dockerd)(\[\d+\])?: (?P<why>.*(GLIBC_[\d.]+'' not found|error while loading shared libraries|failed to load TOML|[Ee]xec format error|level=fatal).*)'
when:
  - check: match.count >= 2 && (self.gone || trouble(self).found)
    otherwise: It failed once, or the machine is healthy.
summary: 'The container runtime of {{self}} exits at every start: `{{match.groups.why}}`.'
key: '{{stableMessage(match.groups.why)}}'
supersedes: [kubelet-exits, join-failed, container-runtime-down]
remedy: Correct the runtime's configuration, or use a machine image that suits its version.
