id: lock-held-by-sibling
title: A Pod cannot start while another of its workload holds their lock
class: defect
about: >-
  A store with a single writer cannot be rolled or scaled: the old Pod stays until the new one is Ready, and the new one waits
  for the old.
for: [Pod]
let:
  words: lastWords(self)
  holders: siblings(self).filter(pod, ready(pod) && pod.created <= self.created)
when:
  - check: trouble(self).reason == "Crashed" && words.text.matches(r"(?i)\b(f?lock(ed|file)?|postmaster\.pid)\b") && container(self).count >= 2
    says: It cannot take the lock
    quote: words
  - check: size(holders) > 0
    says: Another Pod of its workload is running
    quote: condition(holders[0], "Ready")
    otherwise: No other Pod of its workload is running.
summary: '{{self}} cannot take a lock while {{holders[0]}} is running: `{{words}}`.'
key: '{{self.workload}}'
remedy: Use the `Recreate` strategy and one replica, or give each Pod a volume of its own.
