id: package-source-failed
title: A registry or a mirror broke off a download
class: infrastructure
about: >-
  A package tool's own words for a source that is down or in the middle of an update. A source on the runner or in the cluster
  may be part of the change, and does not count.
for: [Test]
error: '(failed to fetch|[Ff]ailed to download|unable to read URL) \S+ *[:,]? (server reported )?(429|50[0234])\b|cannot be reached: .*(timeout|connection reset|EOF)|received unexpected HTTP status: 50[0234]|unexpected status (code|from \w+ request to) \S+ (429|50[0234])\b|error pulling image configuration.*(timeout|reset|EOF|50[0234])|RPC failed; (curl (18|56|92)|HTTP 50[0234])|fatal: early EOF|unable to access \S+ (GnuTLS recv error|gnutls_handshake|Recv failure|Empty reply|The requested URL returned error: (429|50[0234]))|Get \S+(\.tgz|\.tar\.gz|/index\.yaml)\W+ .*(reset by peer|EOF)|Hash Sum mismatch|Mirror sync in progress|Failed to fetch \S+ +(Connection (failed|timed out)|Could not connect)|all mirrors were already tried|temporary error \(try again later\)|npm (ERR!|error) .*\b(ECONNRESET|ETIMEDOUT|EAI_AGAIN|E50[0234]|E429)\b|Could not transfer artifact.*(reset|timed out|\b50[0234]\b)'
when:
  - check: '!match.text.matches(r''//(localhost|\d+\.\d+\.\d+\.\d+|[\w-]+|[\w.-]+\.(svc|local|test|internal|nip\.io|sslip\.io|localtest\.me))[:/]'') && size(troubled(self).filter(o, o.name.contains(''registry''))) == 0'
    otherwise: The source is on the runner or in the cluster.
fallback: true
remedy: Rerun. To fix it, retry the download with a pause, or keep a copy near the runners.
