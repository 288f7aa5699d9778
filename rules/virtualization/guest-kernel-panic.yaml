id: guest-kernel-panic
title: The guest's kernel panics
class: undetermined
about: The machine's console ends in a kernel panic, or finds nothing to boot from.
for: [Machine]
log: '(?P<why>Kernel panic - not syncing.*|No bootable device|Boot failed: not a bootable disk)'
when:
  - check: '!field(self, "status.nodeRef").found'
summary: '{{self}} does not boot: `{{match.groups.why}}`.'
key: '{{stableMessage(match.groups.why)}}'
remedy: Check the disk image and the VM's memory and firmware settings against the quoted line.
