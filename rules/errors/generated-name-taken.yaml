id: generated-name-taken
title: A name that the API server generated was taken
class: flake
about: '`generateName` adds five random characters, which now and then are those of another object.'
for: [Test]
error: the server was not able to generate a unique name
fallback: true
remedy: Rerun. To fix it, retry the creation.
