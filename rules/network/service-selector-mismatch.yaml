id: service-selector-mismatch
title: A Service's selector matches none of its workload's Pods
class: defect
about: The Service has no endpoints, while a workload of the same name is healthy and its Pods lack a label that the selector asks for.
for: [Service]
let:
  meant: >-
    (neighbours(self, "Deployment") + neighbours(self, "StatefulSet") + neighbours(self, "DaemonSet")).filter(w,
    w.name == self.name && ready(w) && field(w, "spec.replicas").text != "0")
  pods: neighbours(self, "Pod").filter(pod, pod.workload == meant[0].workload)
  wrong: items(field(self, "spec.selector")).filter(want, field(pods[0], "metadata.labels." + want.key).text != want.text)
when:
  - check: trouble(self).reason == "NoPods" && size(providers(self)) == 0 && size(meant) > 0 && size(pods) > 0 && size(wrong) > 0
    says: The selector asks for a label that the workload's Pods do not have
    quote: '[wrong[0], field(pods[0], "metadata.labels." + wrong[0].key)]'
  - check: '!wrong[0].key.matches("(?i)role|leader|primary|master|active")'
    otherwise: The label marks a role that the Pods take on by themselves.
summary: '{{self}} selects `{{wrong[0].key}}={{wrong[0]}}`, which the Pods of {{meant[0]}} do not have, so it has no endpoints.'
key: '{{self.workload}}'
remedy: Make the Service's selector and the Pods' labels agree.
