id: job-timeout
title: The job ran out of time
class: undetermined
about: A timeout is a symptom. It is tracked so that its cost shows, and explains nothing.
for: [Test]
message: 'exceeded the maximum execution time|has timed out after \d+ minutes|The operation was canceled'
summary: The job was stopped while {{self}} was still running, and nothing shows what it waited for.
outcome: unknown
fallback: true
unlike: [runner-lost]
remedy: Give the step a timeout shorter than the job's, so that the report is still collected and uploaded.
