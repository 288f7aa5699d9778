id: database-login-refused
title: A database refuses the Pod's credentials
class: defect
about: The client exits because its user or password is wrong.
for: [Pod]
let:
  words: 'dying(self, "Access denied for user ''[^'']*''@|ER_ACCESS_DENIED|password authentication failed for user|WRONGPASS|NOAUTH Authentication|MongoServerError: Authentication failed")'
when:
  - check: trouble(self).reason == "Crashed" && words.found
    says: Its login is refused
    quote: '[words, exit(self)]'
  - check: '!said(self, "failed (liveness|startup) probe|Startup probe failed.*(?i:denied|socket)").found && !words.text.contains("''root''@''localhost''")'
    otherwise: The Pod is the database itself, whose initialisation may have been cut short.
summary: '{{self}} exits because the database refuses its login.'
key: '{{self.workload}}'
unlike: [probe-kills-slow-start]
remedy: Make the client's user and password agree with the database's, and check that both come from the same Secret.
