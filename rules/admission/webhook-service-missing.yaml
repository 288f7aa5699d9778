id: webhook-service-missing
title: A webhook's Service does not exist
class: defect
about: A webhook configuration names a Service that was never made, or has outlived it.
error: failed calling webhook \\?"(?P<webhook>[^"\\]+).*service \\?"(?P<service>[^"\\]+)\\?" not found
when:
  - check: '!objects(self, "Service").exists(s, s.name == match.groups.service)'
    otherwise: The Service has since been created.
summary: The webhook `{{match.groups.webhook}}` points at the Service `{{match.groups.service}}`, which does not exist, so it refuses {{self}}.
key: '{{match.groups.webhook}}'
supersedes: [webhook-not-ready]
remedy: Correct the Service's name in the webhook configuration, or delete the configuration along with the webhook.
