id: guest-image-pull
title: The guest cannot pull its kubelet or installer image
class: infrastructure
about: The machine's system is up, but pulling a system image times out again and again, so the kubelet never starts.
for: [Machine]
log: >-
  (failed to pull|error pulling) image \\?"(?P<image>[^"\\]+).*(TLS handshake timeout|i/o timeout|deadline exceeded|connection reset|unexpected EOF|Too Many Requests|50[0234] [A-Z])
patterns:
  features: 'svm features: '
let:
  host: logged(run(self), features)
when:
  - check: '!field(self, "status.nodeRef").found'
    otherwise: The pull succeeded in the end, and the machine has a Node.
supports:
  - check: host.found && !host.text.contains("vgif")
    says: The runner's CPU lacks `vgif`, which stalls guests in this way too
summary: '{{self}} has booted, but its pull of `{{match.groups.image}}` keeps timing out, so no Node registers.'
key: '{{stableImage(match.groups.image)}}'
unlike: [guest-cpu-starvation, guest-image-missing]
remedy: Rerun. If it recurs with a warm mirror, the guest is short of CPU and not of network; check the runner's host.
