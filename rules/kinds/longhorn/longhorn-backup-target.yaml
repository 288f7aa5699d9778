id: longhorn-backup-target
kinds: [BackupTarget]
groups: [longhorn.io]
about: Every installation has a default target, which is Unavailable until it is given a URL.
health:
  - when: field(self, "spec.backupTargetURL").text == ""
    is: healthy
