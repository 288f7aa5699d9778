id: chart-invalid
title: A Helm chart cannot be rendered or installed
class: defect
about: Helm stops before it has applied anything.
for: [Test]
error: 'parse error at \(|execution error at \(|template: \S+: executing|executing \\?"[^"]*/templates/[^"]*" at <|/templates/\S+:\d+:\d+$|(parse|execution) error in \(|values don.t meet the specifications|invalid ownership metadata|YAML parse error on|found in (Chart|requirements)\.yaml, but missing in charts'
key: '{{self.label}}'
remedy: Fix the chart or its values. `helm template` shows most such errors without a cluster.
