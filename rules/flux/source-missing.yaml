id: source-missing
title: A chart or Git revision does not exist
class: defect
about: The source answers, and has no such chart, version, tag, branch or path.
for: [HelmRepository, HelmChart, GitRepository, OCIRepository, Kustomization, ArtifactGenerator]
message: >-
  (?i)no chart (name|version) found|no '[^']+' chart with version|invalid chart reference|couldn't find remote ref|MANIFEST_UNKNOWN|404 Not Found|repository not found|path not found|no such file or directory|no match found for semver|could not locate a version matching|unable to locate any tags|unable to resolve ref '[^']+' to a specific commit
summary: '{{self}} names something that its source does not have: `{{match}}`.'
key: '{{self.workload}}'
remedy: Correct the name, version or path, or publish it before the test runs.
