id: request-malformed
title: A server or a client library refuses a request as malformed
class: defect
about: >-
  The answer depends on the request alone: a 400, 405, 413 or 415 of the API server, or gRPC's `InvalidArgument` or `Unimplemented`.
error: \((MethodNotAllowed|UnsupportedMediaType|RequestEntityTooLarge|NotAcceptable)\)|the server does not allow this method|the body of the request was in an unknown format|the server rejected our request due to an error in our request|Request entity too large|container \S+ is not valid for pod|a container name must be specified|namespace (of|from) the provided object .*does not match|an empty namespace may not be set|resource name may not be empty|resourceVersion should not be set on objects|field label not supported|unable to parse requirement|invalid resource name \\?"|Index with name \S+ does not exist|cross-namespace owner references are disallowed|cluster-scoped resource must not have a namespace-scoped owner|Object \S+ is missing in|code = (InvalidArgument|Unimplemented|OutOfRange)\b|message larger than max
subject: match.object
key: '{{self.label}}'
fallback: true
remedy: Change the request as the message asks, or use versions of the client and the server that fit.
