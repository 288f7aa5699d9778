id: service-account-missing
title: The workload's service account does not exist
class: defect
about: No Pod can be created, so the only sign is a `FailedCreate` event on the workload.
message: 'serviceaccount "(?P<account>[^"]+)" not found'
when:
  - check: '!neighbours(self, "ServiceAccount").exists(a, a.name == match.groups.account) && match.groups.account != "default"'
    otherwise: The service account has since been created.
summary: '{{self}} cannot create Pods, because the service account `{{match.groups.account}}` does not exist.'
key: '{{self.workload}}'
remedy: Create the service account, or correct `serviceAccountName`.
