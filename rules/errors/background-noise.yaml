id: background-noise
title: An error that healthy programs log too
class: harmless
about: Such lines in the log of a Pod that is otherwise healthy are not taken for a test's cause.
error: (?i)telemetry|otlp|opentelemetry|statsd|sentry|usage (report|stats)|analytics|(update|version) check|check(ing)? for updates|(export|upload|send|push|flush)\w* (of )?(traces|spans|metrics)|(traces|spans|metrics) (export|upload|push)|deprecated|context canceled|watch (of \S+ )?ended with|favicon
