id: cloud-stumbles
title: A cloud's API failed or limited its rate
class: infrastructure
about: The provider answers with an error of its own, and asks for another try.
error: 'api error (SlowDown|InternalError|InternalFailure|ServiceUnavailable|Unavailable|RequestTimeout|TooManyRequestsException|Throttling\w*)\b|googleapi: Error (429|50[0234])|\b(rateLimitExceeded|backendError)\b|(Code[=:] ?\\?"?|CODE: )(AnotherOperationInProgress|RetryableError|InternalServerError|InternalExecutionError|TooManyRequests|\w+RequestsThrottled|OSProvisioningTimedOut)\b'
key: '{{self.label}}'
fallback: true
remedy: Rerun. To fix it, retry with a pause, or run fewer jobs in the account at once.
