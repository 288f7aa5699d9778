id: cozystack-application
kinds: ["*"]
groups: [apps.cozystack.io]
about: >-
  An application is a view of a HelmRelease, which can be Ready while its workloads are not. Defined in
  cozystack/cozystack.
conditions:
  despiteReady: [WorkloadsReady]
parts:
  - labels:
      apps.cozystack.io/application.kind: "{{ self.kind }}"
      apps.cozystack.io/application.name: "{{ self.name }}"
    kind: HelmRelease
  - name: "{{ self.kind.lowerAscii() }}-{{ self.name }}"
    kind: HelmRelease
