id: runtime-race
title: The container runtime stumbles as it starts a container
class: infrastructure
about: runc and containerd now and then lose a race of their own. A setting that they refuse fails at every try.
for: [Pod]
error: 'unable to apply cgroup configuration.*(no such device|no such file or directory)|failed to create (containerd|shim) task.*(ttrpc: closed|context deadline exceeded)|cgroup config.*unable to freeze|read init-p: connection reset|sandbox container.*operation timeout: context deadline|failed to reserve (container|sandbox) name'
when:
  - check: match.count <= 2
    otherwise: It fails at every try.
remedy: Rerun. If it recurs, update containerd and runc on the nodes.
