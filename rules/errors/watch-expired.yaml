id: watch-expired
title: The test's watch fell too far behind
class: flake
about: The API server keeps only a short history, and ends watches when it sees fit.
for: [Test]
error: too old resource version|The resourceVersion for the provided (watch|list) is too old|watch closed before UntilWithoutRetry
fallback: true
remedy: Rerun. To fix it, list again when a watch ends, as an informer does.
