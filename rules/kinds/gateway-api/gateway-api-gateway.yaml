id: gateway-api-gateway
kinds: [Gateway]
groups: [gateway.networking.k8s.io]
about: A Gateway has conditions for each listener too. Its implementation labels what it deploys for it.
parts:
  - labels:
      gateway.networking.k8s.io/gateway-name: "{{ self.name }}"
needs:
  - objects: >-
      items(field(self, "spec.listeners")).map(listener, neighbours(self, "Certificate").filter(c,
        items(field(listener, "tls.certificateRefs")).exists(r, field(r, "name").text == field(c, "spec.secretName").text)))
