id: node-taken-away
title: A Pod's node was shut down or scaled away during the test
class: infrastructure
about: A cloud took back a spot machine, or an autoscaler emptied a node that it found too idle.
for: [Pod]
message: 'imminent node shutdown|the node is shutting down|deleting pod for node scale down|^Evicted: Evicted pod: (Underutilized|Empty|Drifted|Expired)'
summary: '{{self}} lost its node: `{{match}}`.'
supersedes: [ready-too-late, object-missing, connection-failed]
remedy: >-
  Rerun. To fix it, keep the autoscaler from disrupting the tests' Pods, or run them on machines that cannot be taken back.
