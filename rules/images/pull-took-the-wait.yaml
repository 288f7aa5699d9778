id: pull-took-the-wait
title: Pulling an image took most of the test's wait
class: infrastructure
about: The pull ended, and left the container too little time to start. It has not failed in any other way.
for: [Pod]
let:
  pull: 'event(self, r"^Pulled: Successfully pulled image \S+ in (?P<took>(\d+h)?\d+m[\d.]+s)")'
  took: duration(pull.groups.took)
when:
  - check: pull.found && !ready(self) && !recovered(self).found && test(self).found && took + took > now - self.created
    says: The pull takes {{took}}
    quote: pull
    otherwise: No pull took most of the time.
  - check: 'container(self).count == 0 && !exit(self).found && trouble(self).reason in ["Unhealthy", "NotReady"] && size(loggedErrors(self)) == 0 && size(blockers(self)) == 0 && !said(self, "statuscode: (4|500)").found'
    otherwise: It has another fault.
summary: '{{self}} spent {{took}} pulling its image, and was still starting when the test gave up.'
key: '{{self.workload}}'
remedy: Rerun. To fix it, load the image beforehand or pull through a mirror, or allow more time.
