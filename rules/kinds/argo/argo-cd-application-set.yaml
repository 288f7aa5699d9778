id: argo-cd-application-set
kinds: [ApplicationSet]
groups: [argoproj.io]
about: A set owns the Applications that it generates. Its ErrorOccurred follows the conventions.
expectsStatus: self.age > duration("1m")
controller: field(pod, "metadata.labels.app.kubernetes.io/name").text == "argocd-applicationset-controller"
