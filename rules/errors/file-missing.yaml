id: file-missing
title: A file that the job needs is not there
class: defect
about: The checkout is the same in every run. Files of the system and of `/tmp` come and go, and do not count.
for: [Test]
error: 'the path \\?"[^"]+" does not exist|\b(open|l?stat|chdir|fork/exec) (?P<path>\S+): (no such file or directory|permission denied|is a directory)|No rule to make target|line \d+: (cd: )?(?P<path>\S+): (No such file or directory|Permission denied)|FileNotFoundError: .*?: .(?P<path>[^\x27"]+)|path \\?"[^"]+" not found|failed to (calculate checksum of ref|read dockerfile).*(not found|no such file)|COPY failed: .*(not found|no such file)'
when:
  - check: '!match.groups.path.matches("^/(proc|sys|dev|run|var|tmp|mnt|data)/") && complaint(self).reason != "waited"'
    otherwise: Another process may make or remove that file.
key: '{{self.label}}'
fallback: true
remedy: Correct the path, or add the file and its mode to the repository.
