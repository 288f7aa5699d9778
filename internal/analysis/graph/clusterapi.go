package graph

import (
	"regexp"
	"strings"
)

// staticPods gives the Pod behind each of a control plane Machine's conditions.
var staticPods = map[string]string{
	"APIServerPodHealthy": "kube-apiserver-", "ControllerManagerPodHealthy": "kube-controller-manager-",
	"SchedulerPodHealthy": "kube-scheduler-", "EtcdPodHealthy": "etcd-",
}

var waitsForControlPlane = regexp.MustCompile(`(?i)preflight|waiting ?for ?(the ?)?(cluster ?)?control ?plane`)

// clusterAPINeeds lists the links of Cluster API that are no plain references.
func (g *Graph) clusterAPINeeds(o *Object) []*Object {
	manager := o.Manager()
	if manager == nil || !strings.HasSuffix(o.Group, "cluster.x-k8s.io") {
		return nil
	}
	var found []*Object
	controlPlane := manager.Resolve(manager.Get("spec", "controlPlaneRef"))
	why := g.Trouble(o).Why
	if !partOf(o, controlPlane) && (waitsForControlPlane.MatchString(why) || o.Type == "MachineSet" && len(o.Owned) == 0) {
		found = append(found, controlPlane)
	}
	if o == controlPlane && len(o.Owned) == 0 || strings.Contains(why, "WaitingForClusterInfrastructure") {
		found = append(found, manager.Resolve(manager.Get("spec", "infrastructureRef")))
	}
	if o.Owner != nil && o.Owner.Type == "Machine" && strings.HasPrefix(o.Group, "infrastructure.") {
		found = append(found, o.Owner.Resolve(o.Owner.Get("spec", "bootstrap", "configRef")))
	}
	if workload := g.Snapshot.Workload(manager); workload != nil && o.Type == "Machine" {
		node := o.Str("status", "nodeRef", "name")
		found = append(found, workload.Get("Node", "", node))
		for _, condition := range o.Conditions() {
			if prefix := staticPods[condition.Type]; prefix != "" && condition.Status != "True" {
				found = append(found, workload.Get("Pod", "kube-system", prefix+node))
			}
		}
	}
	return found
}

func partOf(o, whole *Object) bool {
	for ; o != nil; o = o.Owner {
		if o == whole {
			return true
		}
	}
	return false
}

// brokenWorkers lists the troubled groups of machines of a Cluster API Cluster.
func (g *Graph) brokenWorkers(manager *Object) []*Object {
	return g.Filter(func(o *Object) bool {
		group := o.Type == "MachineDeployment" || o.Type == "MachinePool" || strings.HasSuffix(o.Type, "ControlPlane") || o.Type == "Machine" && o.Owner == nil
		return manager != nil && group && o.Manager() == manager
	})
}
