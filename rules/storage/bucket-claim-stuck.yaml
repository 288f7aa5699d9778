id: bucket-claim-stuck
title: A BucketClaim never learns that its Bucket is ready
class: flake
about: The COSI controller misses the Bucket's change, so access is never granted and no credentials appear. COSI objects have no conditions.
for: [BucketClaim]
patterns:
  refused: 'granted to Bucket not in Ready state'
let:
  buckets: >-
    objects(self, "Bucket").filter(b, b.name == field(self, "status.bucketName").text ||
    field(b, "spec.bucketClaim.name").text == self.name && field(b, "spec.bucketClaim.namespace").text == self.ns)
  refusals: loggedByPods(self, refused) + neighbours(self, "BucketAccess").map(a, said(a, refused)).filter(s, s.found)
when:
  - check: field(self, "status.bucketReady").text == "false"
    says: The claim says that its Bucket is not ready
  - check: 'size(buckets) > 0 ? field(buckets[0], "status.bucketReady").text == "true" : missing(self, "The claim''s Bucket was not collected.")'
    says: The Bucket says that it is
    quote: buckets.map(b, field(b, "status.bucketReady"))
    otherwise: The Bucket really is not ready.
  - check: size(blockers(self)) == 0
supports:
  - check: size(refusals) > 0
    says: Access is refused for that reason
    quote: '[refusals[0]]'
summary: '{{self}} still says `bucketReady: false` although its Bucket is ready, so no credentials are issued.'
remedy: Rerun. To fix it, have the COSI controller requeue a claim until its Bucket is ready.
