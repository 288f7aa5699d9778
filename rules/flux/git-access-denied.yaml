id: git-access-denied
title: A Git server refuses the key
class: defect
about: A Pod that syncs from Git looks healthy, and its log says again and again that its key or token is refused.
for: [Pod]
state: any
log: 'denied to deploy key|Permission denied \(publickey|ssh: unable to authenticate|fatal: Authentication failed for'
summary: '{{self}} cannot sync, because the Git server refuses its credentials.'
key: '{{self.workload}}'
remedy: Add the key to the repository, with write access if the tool pushes, or renew the token.
