id: file-permission-denied
title: A container may not use its files
class: defect
about: The container's user cannot read or write a volume or a path of its image.
for: [Pod]
let:
  words: lastWords(self)
when:
  - check: trouble(self).reason == "Crashed" && words.text.matches("(?i)permission denied|read-only file system|EACCES") && !words.text.matches("(?i)publickey|rpc error|dial |for (table|schema|database)")
    says: It is refused a file
    quote: '[words, exit(self)]'
summary: '{{self}} exits because it may not use a file: `{{words}}`.'
key: '{{self.workload}}'
remedy: Set `fsGroup` or `runAsUser` to match the volume's owner, or mount a writable volume at that path.
