id: runner-exhausted
title: The runner ran out of memory, processes or file watches
class: infrastructure
about: The kernel refused a new process or more memory. A change that leaks either gives the same error in every run.
for: [Test]
error: 'fork/exec \S+: (resource temporarily unavailable|cannot allocate memory)|fork: (retry: )?(Resource temporarily unavailable|Cannot allocate memory)|failed to create fsnotify watcher: too many open files|failed to create new OS thread|(compile|link): signal: killed'
fallback: true
remedy: Rerun. If it recurs, run fewer things at once, or take a larger runner.
