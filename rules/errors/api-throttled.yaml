id: api-throttled
title: The API server turned a request away under load
class: infrastructure
about: Priority and fairness, or a cache that is filling or lagging, asks the client to come back.
error: the server has received too many requests|Too many requests, please try again later|storage is \(re\)initializing|resource quota evaluat(ion|es) timed out|Too large resource version|not yet ready to handle request
persisted:
  class: undetermined
  remedy: Look for a FlowSchema that starves this client, or a client that floods the server.
remedy: Rerun. To fix it, retry after the pause that the server asks for, or run fewer tests at once.
