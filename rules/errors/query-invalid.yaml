id: query-invalid
title: A database refuses a statement
class: defect
about: >-
  The statement does not fit the schema or the account's rights. A table that does not exist may be one that a migration has
  yet to make, and does not count.
error: 'column \S+ (of relation \S+ )?does not exist|syntax error at or near|(function|operator) .{0,60}does not exist|permission denied for (table|schema|database|relation|sequence)|violates (not-null|check) constraint|value too long for type|invalid input syntax for|You have an error in your SQL syntax|Unknown column ''|Data too long for column|no such column|WRONGTYPE Operation|ERR (unknown command|wrong number of arguments)|NOPERM '
subject: match.object
key: '{{self.label}}'
fallback: true
remedy: Make the statement, the schema and the grants agree.
