id: claim-may-exceed-quota
title: A claim is missing where the storage quota is tight
class: defect
about: >-
  A refused claim leaves no trace in the cluster: only whoever applied it saw the error. What is left is a Pod without its claim,
  and a quota with too little room.
for: [Pod]
message: 'persistentvolumeclaim "(?P<claim>[^"]+)" not found'
let:
  wanted: objects(self, "PersistentVolume").filter(v, field(v, "status.phase").text == "Available").map(v, field(v, "spec.capacity.storage").number)
  tight: >-
    neighbours(self, "ResourceQuota").filter(q,
    field(q, "status.hard.requests.storage").found && (wanted + [1073741825.0]).exists(size,
    size > field(q, "status.hard.requests.storage").number - field(q, "status.used.requests.storage").number) ||
    field(q, "status.hard.persistentvolumeclaims").found &&
    field(q, "status.used.persistentvolumeclaims").number >= field(q, "status.hard.persistentvolumeclaims").number)
when:
  - check: size(tight) > 0
    says: The quota has little room
    quote: '["used.requests.storage", "hard.requests.storage", "hard.persistentvolumeclaims"].map(path, field(tight[0], "status." + path))'
    otherwise: No storage quota of the namespace is tight.
subject: tight[0]
summary: The claim `{{match.groups.claim}}` of {{self}} does not exist, and {{tight[0]}} has little room, so it may have been refused.
key: '{{tight[0].workload}}'
outcome: suspected
supersedes: [claim-missing]
remedy: Look for `exceeded quota` in the output of whatever applies the claim; then ask for less, or raise the quota.
