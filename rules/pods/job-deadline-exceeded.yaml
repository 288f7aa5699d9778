id: job-deadline-exceeded
title: A Job ran out of time
class: undetermined
about: The Job's Pod is deleted at the deadline, and its log with it.
for: [Job]
message: '^DeadlineExceeded: '
when:
  - check: size(blockers(self)) == 0
    otherwise: A Pod of the Job shows why it did not finish.
summary: '{{self}} was still running at its deadline of {{field(self, "spec.activeDeadlineSeconds")}} seconds.'
key: '{{self.workload}}'
outcome: suspected
remedy: Run the Job without `activeDeadlineSeconds` to see what it waits for, or raise the deadline.
