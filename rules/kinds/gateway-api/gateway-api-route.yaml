id: gateway-api-route
kinds: ["*Route"]
groups: [gateway.networking.k8s.io]
about: A route has conditions for each of its parents. Defined in kubernetes-sigs/gateway-api, apis/v1.
conditions:
  bad: [PartiallyInvalid]
needs:
  - when: trouble(self).status != "failing" || trouble(self).reason == "NoMatchingParent"
    refs: spec.parentRefs
    kind: Gateway.gateway.networking.k8s.io
uses:
  - refs: spec.rules.backendRefs
    kind: Service
