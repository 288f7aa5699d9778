id: runner-lost
title: The runner went away
class: infrastructure
about: The runner was shut down or stopped answering in the middle of the job, as a preempted or starved machine does.
for: [Test]
message: 'runner has received a shutdown signal|lost communication with the server|The hosted runner encountered an error'
summary: The runner was lost while {{self}} was running.
supersedes: [job-timeout]
unlike: [job-timeout]
remedy: Rerun. If it is always the same step, that step may exhaust the runner's memory or disk.
