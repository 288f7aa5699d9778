id: disk-full
title: The disk of a node or of the runner is full
class: infrastructure
about: The kubelet reports disk pressure or cannot unpack an image, or a step of the job cannot write.
for: [Node, Pod, Test]
message: >-
  KubeletHasDiskPressure|The node was low on resource: (ephemeral-storage|inodes)|node had condition: \[DiskPressure|(?i:no space left on device)|You are running out of disk space
when:
  - check: '!match.text.matches("(?i)inotify|watch") && !(self.kind == "Pod" && match.text.matches("^(Error|Completed):"))'
    otherwise: It is a volume or the inotify limit, and not the disk, that has run out.
  - check: >-
      self.kind != "Test" || !match.text.matches(r'(?i)\s\W?/[\w.-]+/\S*: no space left') ||
      match.text.matches(r'/(var/lib/(docker|containerd|containers|buildkit|kubelet|rancher|libvirt)|var/cache|home|root|tmp|opt|usr|_work|workspace)/') ||
      missing(self, "The path may be on a volume of the code under test, and not on the runner's disk.")
summary: 'The disk under {{self}} is full.'
unlike: [volume-full]
remedy: Rerun on a clean runner. To fix it, prune images and build caches before the test, or give the runner a larger disk.
