id: compile-error
title: The code does not compile
class: defect
about: A compiler stops the job before, or instead of, any test.
for: [Test]
message: >-
  (?P<file>[\w./-]+\.go):\d+:\d+: (undefined|cannot|syntax error|missing|not enough|too many|invalid|declared and not used|unknown field|no required module|assignment mismatch|"[^"]+" imported|\S+ (undefined|redeclared|declared and not used))|(?P<file>[\w./-]+\.(c|cc|cpp|h|hpp)):\d+:\d+: (fatal )?error: |error\[E\d{4}\]|error TS\d{4}|COMPILATION ERROR|\[build failed\]
when:
  - check: '!match.text.matches("(?i)dial tcp|timeout|50[0234] |reading https?://")'
    otherwise: A module could not be downloaded.
summary: 'The build fails: `{{match}}`.'
key: '{{match.groups.file}}'
remedy: Fix the quoted line, and build locally before pushing again.
