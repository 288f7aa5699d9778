package cellib

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence"
)

// leaseOf returns the leader lease that the Pod holds, or nil.
func leaseOf(pod *evidence.Object) *evidence.Object {
	for _, lease := range pod.Cluster.All("Lease") {
		if holder := lease.Str("spec", "holderIdentity"); holder == pod.Name || strings.HasPrefix(holder, pod.Name+"_") {
			return lease
		}
	}
	return nil
}
