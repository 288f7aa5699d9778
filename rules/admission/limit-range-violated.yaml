id: limit-range-violated
title: A LimitRange refuses the Pod or claim
class: defect
about: A request or limit lies outside the bounds that the namespace sets.
message: 'is forbidden: \[?(?P<bound>(maximum|minimum) [\w-]+ usage per \w+|\w+ max limit to request ratio)'
summary: 'A LimitRange refuses what {{self}} creates: `{{match.groups.bound}}`.'
key: '{{self.workload}}'
remedy: Bring the requests and limits within the LimitRange, or widen it.
