package graph

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/loglines"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
)

var (
	aboutClaims   = regexp.MustCompile(`(?i)persistentvolume|volume binding|VolumeBinding|did not find available persistent|attach|unmounted volumes`)
	aboutNodes    = regexp.MustCompile(`node\.kubernetes\.io/|agent-not-ready|node\(s\) (were not ready|had untolerated taint\(s\))`)
	missingSecret = regexp.MustCompile(`secret "([^"]+)" not found`)
	unreachable   = regexp.MustCompile(`(?i)refused|time(d )?out|unavailable|no route|unable to ?connect|could not connect|not permitted|no such host|reset by peer|misbehaving|link failure|closed the connection|connection closed|broken pipe|\bEOF\b|failed to connect|can.t connect|empty reply|bad gateway|bad address|no endpoints|closed connection|lost connection|ECONNRESET|hang up`)
	waitingFor    = regexp.MustCompile(`[Ww]aiting (?:for|on) (?:the |service )?['"]?([a-z][a-z0-9-]+)`)
	networkAgent  = regexp.MustCompile(`(^|-)(cilium|calico-node|flannel|ovn|ovs|weave-net|kindnet|antrea-agent|canal|multus|aws-node|cni|kube-router)(-|$)`)
)

// pollLines is how many lines one round of a polling loop is taken to print.
const pollLines = 5

// podNeeds goes by how far the Pod has got, since each stage needs other things.
func (g *Graph) podNeeds(pod *Object) []*Object {
	if pod.Uncollected {
		return nil
	}
	var lines strings.Builder
	for _, statement := range g.Statements(pod) {
		lines.WriteString(statement.Text + "\n")
	}
	said := lines.String()
	if !health.Scheduled(pod) {
		return g.schedulingNeeds(pod, said)
	}
	var found []*Object
	node := pod.Cluster.Get("Node", "", pod.Str("spec", "nodeName"))
	needsNetwork := !health.Started(pod) && !isNetworkAgent(pod) && pod.Str("spec", "hostNetwork") != "true" && health.Pulling(pod) == nil
	if trouble := g.Trouble(node); trouble != nil {
		down := node.Condition("Ready").Status != "True" && !health.LacksNetwork(node)
		if down || health.LacksNetwork(node) && needsNetwork || !health.LacksNetwork(node) && (!health.Started(pod) || g.Trouble(pod).Reason == "Evicted") {
			found = append(found, node)
		}
	}
	if strings.Contains(said, "FailedCreatePodSandBox") && needsNetwork {
		found = append(found, networkAgents(pod.Cluster, pod.Str("spec", "nodeName"))...)
	}
	if !health.Started(pod) && (said == "" || aboutClaims.MatchString(said)) {
		found = append(found, claims(pod)...)
	}
	if match := health.MissingDriver.FindStringSubmatch(said); match != nil {
		found = append(found, driverPods(pod.Cluster, match[1])...)
	}
	for _, match := range missingSecret.FindAllStringSubmatch(said, -1) {
		found = append(found, g.Filter(func(o *Object) bool {
			return o.Cluster == pod.Cluster && o.Namespace == pod.Namespace && strings.Contains(o.Group, ".") && namesSecret(o.Get("spec"), match[1], 2)
		})...)
	}
	return append(found, g.unreachableServices(pod)...)
}

// unreachableServices lists the Services that a failing Pod says it cannot reach, other than its own.
func (g *Graph) unreachableServices(pod *Object) []*Object {
	culprit := health.Culprit(pod)
	if culprit.Exit().Str("reason") == "OOMKilled" {
		return nil
	}
	var found []*Object
	for _, log := range loglines.CrashLogs(pod) {
		for _, e := range loglines.Errors(log) {
			if log.InTail(logs.Line{Number: e.Line}) && unreachable.MatchString(e.Text) {
				found = append(found, g.Mentioned(pod, logs.Message(e.Text))...)
			}
		}
		// An init container that polls says what for, and calls that no error.
		if health.Initializing(pod, culprit) {
			for _, line := range log.Tail[max(0, len(log.Tail)-pollLines):] {
				found = append(found, g.Mentioned(pod, line.Text)...)
				if match := waitingFor.FindStringSubmatch(line.Text); match != nil {
					found = append(found, pod.Cluster.Get("Service", pod.Namespace, match[1]))
				}
			}
		}
	}
	return slices.DeleteFunc(found, func(o *Object) bool {
		return o == nil || o.Type != "APIService" && (o.Type != "Service" || slices.Contains(g.Backends(o), pod))
	})
}

func (g *Graph) schedulingNeeds(pod *Object, said string) []*Object {
	var found []*Object
	if aboutClaims.MatchString(said) || said == "" {
		found = claims(pod)
	}
	nodes := pod.Cluster.All("Node")
	if aboutNodes.MatchString(said) {
		found = append(found, nodes...)
		if strings.Contains(said, "agent-not-ready") {
			found = append(found, networkAgents(pod.Cluster, "")...)
		}
	}
	if len(nodes) == 0 || strings.Contains(said, "no nodes available") || strings.Contains(said, "node-role.kubernetes.io/") {
		found = append(found, g.brokenWorkers(pod.Cluster.Manager)...)
	}
	if said == "" {
		for _, other := range pod.Cluster.All("Pod") {
			if other.Label("component") == "kube-scheduler" {
				found = append(found, other)
			}
		}
	}
	return found
}

func claims(pod *Object) []*Object {
	var found []*Object
	for _, volume := range pod.Items("spec", "volumes") {
		name := volume.Str("persistentVolumeClaim", "claimName")
		if volume.Get("ephemeral") != nil {
			name = pod.Name + "-" + volume.Str("name")
		}
		if claim := pod.Cluster.Get("PersistentVolumeClaim", pod.Namespace, name); claim != nil {
			found = append(found, claim)
		}
	}
	return found
}

func isNetworkAgent(pod *Object) bool {
	return networkAgent.MatchString(pod.Name) && (pod.Owner == nil || pod.Owner.Type == "DaemonSet")
}

// networkAgents lists the CNI's Pods on a node, or on all nodes.
func networkAgents(cluster *evidence.Cluster, node string) []*Object {
	var found []*Object
	for _, pod := range cluster.All("Pod") {
		if isNetworkAgent(pod) && pod.Str("spec", "nodeName") == cmp.Or(node, pod.Str("spec", "nodeName")) {
			found = append(found, pod)
		}
	}
	return found
}

// provisioners lists the Pods of the driver that a pending claim waits for.
func provisioners(claim *Object) []*Object {
	if claim.Str("status", "phase") != "Pending" {
		return nil
	}
	if class := claim.Cluster.Get("StorageClass", "", claim.Str("spec", "storageClassName")); class != nil {
		return driverPods(claim.Cluster, class.Str("provisioner"))
	}
	return driverPods(claim.Cluster, claim.Str("metadata", "annotations", "volume.kubernetes.io/storage-provisioner"))
}

// driverPods lists the Pods that carry the name of a storage driver.
func driverPods(cluster *evidence.Cluster, driver string) []*Object {
	word, _, _ := strings.Cut(strings.TrimPrefix(driver[strings.LastIndexByte(driver, '/')+1:], "csi."), ".")
	return slices.DeleteFunc(slices.Clone(cluster.All("Pod")), func(pod *Object) bool { return len(word) <= 2 || !strings.Contains(pod.Name, word) })
}
