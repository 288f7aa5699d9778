id: inotify-exhausted
title: The host has run out of inotify instances
class: infrastructure
about: Nodes that are containers share their host's limits, and programs that watch files exit with `too many open files`, too soon after their start to have leaked descriptors of their own.
for: [Pod]
let:
  words: dying(self, "(?i)(inotify|fsnotify|watcher).*(too many open files|no space left)")
  atOnce: >-
    dying(self, r'(?i)error"?: ?"?too many open files')
when:
  - check: >-
      trouble(self).reason == "Crashed" && (words.found || atOnce.found && (self.gone ? dying(self, "problem running manager").found : exit(self).lasted > duration("0s") && exit(self).lasted < duration("10s")))
    says: It cannot watch files
    quote: 'words.found ? words : atOnce'
summary: '{{self}} exits because the host allows no more file watches.'
remedy: Raise `fs.inotify.max_user_instances` and `fs.inotify.max_user_watches` on the runner.
