id: kubelet-exits
title: The kubelet exits at every start
class: defect
about: >-
  A flag or setting that the kubelet refuses. Until kubeadm has written its configuration, every kubelet exits for want of that
  file, which is left out.
for: [Machine, Node]
log: '"command failed" err="(?P<why>[^"]*(unknown flag|failed to run Kubelet|failed to validate|failed to set feature gates|invalid)(\\"|[^"])*)'
when:
  - check: match.count >= 2 && !field(self, "status.nodeRef").found || self.gone && match.count >= 2
    otherwise: It failed once, or the machine has a Node.
summary: 'The kubelet of {{self}} exits at every start: `{{match.groups.why}}`.'
key: '{{stableMessage(match.groups.why)}}'
supersedes: [join-failed]
remedy: Correct the kubelet's flags or configuration, or the machine image.
