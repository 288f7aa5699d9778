id: storage-class-missing
title: The claim's StorageClass does not exist
class: defect
about: The claim names a class that nobody creates.
for: [PersistentVolumeClaim]
message: 'storageclass\.storage\.k8s\.io "(?P<class>[^"]+)" not found'
when:
  - check: '!objects(self, "StorageClass").exists(c, c.name == match.groups.class)'
    otherwise: The class has since been created.
summary: '{{self}} asks for the StorageClass `{{match.groups.class}}`, which does not exist.'
key: '{{match.groups.class}}'
remedy: Correct `storageClassName`, or create the class before the claim.
