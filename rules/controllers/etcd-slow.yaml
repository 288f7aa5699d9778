id: etcd-slow
title: etcd did not answer in time
class: infrastructure
about: A request of the test, or the last attempt of a controller, failed because etcd was slow or changed its leader.
error: 'etcdserver: (request timed out|leader changed|too many requests|no leader)'
summary: 'A request for {{self}} failed because etcd did not answer in time.'
remedy: Rerun. If it recurs, check etcd's `wal_fsync_duration_seconds` and move it to a faster or quieter disk.
