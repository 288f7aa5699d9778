id: cozystack-package
kinds: [Package]
groups: [cozystack.io]
about: A Package is built from the PackageSource of its name, once the packages that its status lists are ready.
needs:
  - name: "{{ self.name }}"
    kind: PackageSource
  - objects: >-
      items(field(self, "status.dependencies")).filter(d, field(d, "ready").text != "true")
        .map(d, [get(self, "Package", "", d.key)] + owned(get(self, "Package", "", d.key)))
