id: webhook-certificate-misnamed
title: A webhook's certificate is for another name
class: defect
about: The webhook answers with a certificate that lacks its Service's name, as after a move to another namespace. An unknown authority can be a race; this cannot.
for: [Test, HelmRelease, Kustomization, Package, ReplicaSet, StatefulSet, DaemonSet, Job, PersistentVolumeClaim, DataVolume, VirtualMachine, MachineSet, Cluster, Certificate]
message: 'failed calling webhook \\?"(?P<webhook>[^"\\]+).*x509: certificate is (valid for .*, not|not valid for any names, but wanted to match) (?P<host>[a-z0-9.-]*[a-z0-9])'
let:
  services: mentioned(match).filter(o, o.kind == "Service" && match.groups.host.startsWith(o.name + "." + o.ns + "."))
subject: 'size(services) > 0 ? services[0] : self'
summary: The certificate of the webhook `{{match.groups.webhook}}` is not valid for `{{match.groups.host}}`, so {{self}} cannot call it.
key: '{{match.groups.webhook}}'
supersedes: [webhook-unreachable, webhook-not-ready, helm-remediation-loop]
unlike: [webhook-not-ready]
remedy: Add that name to the certificate's `dnsNames`, or point the webhook's configuration at the Service that the certificate is for.
