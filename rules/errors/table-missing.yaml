id: table-missing
title: A table or a database was not there when it was used
class: undetermined
about: If a migration makes it a moment later, the caller raced with that. If nothing does, the name or the migration is wrong.
error: (relation|database|role) \\*"[^"]+" does not exist|Table '[^']+' doesn.t exist|Unknown database '|no such table
subject: match.object
key: '{{self.label}}'
passed:
  class: flake
  remedy: Rerun. To fix it, finish the migration before the application starts.
persisted:
  class: defect
  remedy: Correct the name, or add the migration that makes it.
fallback: true
remedy: Find what should make it, and whether that ran first.
