id: budget-allows-no-drain
title: A disruption budget can never allow a drain
class: defect
about: Every Pod that the budget covers is healthy, and it still allows no eviction.
for: [Test]
message: error when evicting pods/\\?"(?P<pod>[^"\\]+)\\?" -n \\?"(?P<ns>[^"\\]+)
patterns:
  refusal: would violate the pod.s disruption budget
let:
  evicted: get(self, "Pod", match.groups.ns, match.groups.pod)
  budgets: objects(self, "PodDisruptionBudget").filter(b, b.ns == match.groups.ns && field(b, "status.disruptionsAllowed").number == 0.0 && field(b, "status.currentHealthy").number > 0.0 && field(b, "status.currentHealthy").number >= field(b, "status.expectedPods").number && items(field(b, "spec.selector.matchLabels")).all(want, items(field(evicted, "metadata.labels")).exists(has, has.key == want.key && has.text == want.text)))
when:
  - check: evicted.found && size(budgets) > 0
    says: The budget allows no disruption, though all its Pods are healthy
    quote: '[field(budgets[0], "status.disruptionsAllowed"), field(budgets[0], "status.currentHealthy")]'
    otherwise: No budget of that Pod forbids every eviction.
supports:
  - check: logged(self, refusal).found
    says: The eviction is refused
subject: budgets[0]
summary: '{{budgets[0]}} allows no disruption even with all its Pods healthy, so {{evicted}} can never be evicted.'
key: '{{budgets[0].workload}}'
supersedes: [eviction-blocked]
remedy: Let the budget allow one disruption, or add a replica.
