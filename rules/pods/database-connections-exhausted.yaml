id: database-connections-exhausted
title: A database has run out of connections
class: undetermined
about: The server looks healthy and turns clients away, which then crash. The root is the server, and not its many clients.
for: [Run]
patterns:
  turnedAway: 'Too many connections|too many clients already|remaining connection slots are reserved|max number of clients reached'
let:
  lines: loggedByPods(self, turnedAway)
  engine: '"mysql|maria|postgres|pgsql|pxc|galera|redis|valkey"'
  clients: lines.map(line, line.object).filter(pod, trouble(pod).found && !pod.name.matches(engine))
  own: lines.filter(line, line.object.name.matches(engine) || !line.object.gone && field(container(line.object), "image").text.matches(engine))
  servers: own.map(line, line.object) + neighbours(clients[0], "Pod").filter(pod, pod.name.matches(engine) && clients.exists(c, dying(c, "Too many conn").found == pod.name.matches("mysql|maria|pxc|galera")))
when:
  - check: size(clients) > 0
    says: Clients are turned away
    quote: lines.filter(line, line.object == clients[0])
  - check: size(servers) > 0 || missing(self, "The database's Pod was not collected.")
    says: The server says so too
    quote: own
subject: 'size(servers) > 0 ? servers[0] : clients[0]'
explains: clients
summary: '{{servers[0]}} has no connection left, and {{size(clients)}} of its clients fail on that.'
key: '{{size(servers) > 0 ? servers[0].workload : ""}}'
persisted:
  class: defect
remedy: Raise the server's limit of connections, shrink the clients' pools, or find the client that leaks them.
