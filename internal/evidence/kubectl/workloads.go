package kubectl

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

const (
	wantedReplicas  = "spec.replicas"
	currentReplicas = "status.replicas"
	readyReplicas   = "status.readyReplicas"
)

var (
	workloadSelector = selector("spec.selector")
	workloadTemplate = podTemplate("spec.template")
)

// readyEstimates stand in for the count of ready Pods, which no description has. Left out, it would
// read as zero, as it does in the API.
var readyEstimates = map[string]layout{
	kindDeployment:  {"Replicas": numbers("", "", "", readyReplicas)},
	kindReplicaSet:  {"Pods Status": numbers(readyReplicas)},
	kindStatefulSet: {"Pods Status": numbers(readyReplicas)},
	kindDaemonSet:   {"Number of Nodes Scheduled with Available Pods": numbers("status.numberReady")},
}

var deploymentFields = layout{
	"Selector":              workloadSelector,
	"Replicas":              numbers(wantedReplicas, "status.updatedReplicas", currentReplicas, "status.availableReplicas", "status.unavailableReplicas"),
	"StrategyType":          text("spec.strategy.type"),
	"MinReadySeconds":       numbers("spec.minReadySeconds"),
	"RollingUpdateStrategy": rollingUpdate,
	"Pod Template":          workloadTemplate,
}

var deploymentColumns = withTemplate(layout{
	"READY":      numbers(readyReplicas, wantedReplicas),
	"DESIRED":    numbers(wantedReplicas),
	"CURRENT":    numbers(currentReplicas),
	"UP-TO-DATE": numbers("status.updatedReplicas"),
	"AVAILABLE":  numbers("status.availableReplicas"),
}, "spec")

var replicaSetFields = layout{
	"Selector":     workloadSelector,
	"Replicas":     numbers(currentReplicas, wantedReplicas),
	"Pod Template": workloadTemplate,
}

var replicaSetColumns = withTemplate(layout{
	"DESIRED": numbers(wantedReplicas),
	"CURRENT": numbers(currentReplicas),
	"READY":   numbers(readyReplicas),
}, "spec")

var statefulSetFields = layout{
	"Selector":        workloadSelector,
	"Replicas":        numbers(wantedReplicas, currentReplicas),
	"Update Strategy": each(text("spec.updateStrategy.type"), under("spec.updateStrategy.rollingUpdate", layout{"Partition": numbers("partition")})),
	"Pod Template":    workloadTemplate,
	"Volume Claims":   claimTemplates,
}

var statefulSetColumns = withTemplate(layout{"READY": numbers(readyReplicas, wantedReplicas)}, "spec")

var daemonSetFields = layout{
	"Selector":                                       workloadSelector,
	"Desired Number of Nodes Scheduled":              numbers("status.desiredNumberScheduled"),
	"Current Number of Nodes Scheduled":              numbers("status.currentNumberScheduled"),
	"Number of Nodes Scheduled with Up-to-date Pods": numbers("status.updatedNumberScheduled"),
	"Number of Nodes Scheduled with Available Pods":  numbers("status.numberAvailable"),
	"Number of Nodes Misscheduled":                   numbers("status.numberMisscheduled"),
	"Pod Template":                                   workloadTemplate,
}

// daemonSetNodes reads the node selector where the template lacks it, as it does in older releases.
func daemonSetNodes(to *lazyyaml.Node, root *field) {
	if !root.get("Pod Template").has("Node-Selectors") {
		pairs("spec.template.spec.nodeSelector")(to, root.get("Node-Selector"))
	}
}

var daemonSetColumns = withTemplate(layout{
	"DESIRED":       numbers("status.desiredNumberScheduled"),
	"CURRENT":       numbers("status.currentNumberScheduled"),
	"READY":         numbers("status.numberReady"),
	"UP-TO-DATE":    numbers("status.updatedNumberScheduled"),
	"AVAILABLE":     numbers("status.numberAvailable"),
	"NODE SELECTOR": pairs("spec.template.spec.nodeSelector"),
}, "spec")

var jobFields = layout{
	"Selector":                workloadSelector,
	"Parallelism":             numbers("spec.parallelism"),
	"Completions":             numbers("spec.completions"),
	"Completion Mode":         text("spec.completionMode"),
	"Suspend":                 flag("spec.suspend"),
	"Backoff Limit":           numbers("spec.backoffLimit"),
	"Active Deadline Seconds": numbers("spec.activeDeadlineSeconds"),
	"Start Time":              timestamp("status.startTime"),
	"Completed At":            each(timestamp("status.completionTime"), jobCompleted),
	"Pods Statuses":           jobPods,
	"Pod Template":            workloadTemplate,
}

var jobColumns = withTemplate(layout{
	"STATUS":      jobStatus,
	"COMPLETIONS": numbers("status.succeeded", "spec.completions"),
}, "spec")

var cronJobFields = layout{
	"Schedule":                  text("spec.schedule"),
	"Concurrency Policy":        text("spec.concurrencyPolicy"),
	"Suspend":                   flag("spec.suspend"),
	"Starting Deadline Seconds": numbers("spec.startingDeadlineSeconds"),
	"Selector":                  selector("spec.jobTemplate.spec.selector"),
	"Parallelism":               numbers("spec.jobTemplate.spec.parallelism"),
	"Completions":               numbers("spec.jobTemplate.spec.completions"),
	"Pod Template":              podTemplate("spec.jobTemplate.spec.template"),
	"Last Schedule Time":        timestamp("status.lastScheduleTime"),
	"Active Jobs":               items("status.active", "name"),
}

var cronJobColumns = withTemplate(layout{
	"SCHEDULE": text("spec.schedule"),
	"TIMEZONE": text("spec.timeZone"),
	"SUSPEND":  flag("spec.suspend"),
}, "spec.jobTemplate.spec")

var autoscalerFields = layout{
	"Reference":    reference("spec.scaleTargetRef"),
	"Metrics":      autoscalerMetrics,
	"Min replicas": numbers("spec.minReplicas"),
	"Max replicas": numbers("spec.maxReplicas"),
}

var autoscalerColumns = layout{
	"REFERENCE": reference("spec.scaleTargetRef"),
	"MINPODS":   numbers("spec.minReplicas"),
	"MAXPODS":   numbers("spec.maxReplicas"),
	"REPLICAS":  numbers("status.currentReplicas"),
}

var budgetFields = layout{
	"Min available":   numberOrName("spec.minAvailable"),
	"Max unavailable": numberOrName("spec.maxUnavailable"),
	"Selector":        workloadSelector,
	"Status": under("status", layout{
		"Allowed disruptions": numbers("disruptionsAllowed"),
		"Current":             numbers("currentHealthy"),
		"Desired":             numbers("desiredHealthy"),
		"Total":               numbers("expectedPods"),
	}),
}

// withTemplate adds the columns that -o wide gives every workload.
func withTemplate(columns layout, spec string) layout {
	path := spec + ".template.spec.containers"
	columns["SELECTOR"] = func(to *lazyyaml.Node, f *field) {
		if !absent(f.value) {
			selector(spec+".selector")(to, f)
		}
	}
	columns["CONTAINERS"] = items(path, "name")
	columns["IMAGES"] = func(to *lazyyaml.Node, f *field) {
		named := to.Items(strings.Split(path, ".")...)
		for i, image := range splitList(f.value) {
			if i < len(named) {
				put(named[i], f.line, "image", image)
			}
		}
	}
	return columns
}

func rollingUpdate(to *lazyyaml.Node, f *field) {
	if unavailable, surge, ok := strings.Cut(strings.TrimSuffix(f.value, " max surge"), " max unavailable, "); ok {
		putNumberOrName(to, f.line, "spec.strategy.rollingUpdate.maxUnavailable", unavailable)
		putNumberOrName(to, f.line, "spec.strategy.rollingUpdate.maxSurge", surge)
	}
}

var claimTemplateFields = layout{
	"Name":         text("metadata.name"),
	"StorageClass": text("spec.storageClassName"),
	"Capacity":     text("spec.resources.requests.storage"),
	"Access Modes": accessModes,
}

func claimTemplates(to *lazyyaml.Node, f *field) {
	for _, group := range f.groups("Name") {
		claimTemplateFields.apply(push(to, group.line, "spec.volumeClaimTemplates"), group)
	}
}

func jobPods(to *lazyyaml.Node, f *field) {
	if strings.Contains(f.value, "Ready)") {
		numbers("status.active", "status.ready", "status.succeeded", "status.failed")(to, f)
	} else {
		numbers("status.active", "status.succeeded", "status.failed")(to, f)
	}
}

func jobCompleted(to *lazyyaml.Node, f *field) { pushCondition(to, f.line, "Complete", statusTrue) }

func jobStatus(to *lazyyaml.Node, f *field) {
	switch f.value {
	case terminating:
		markTerminating(to, f.line)
	case "Complete", phaseFailed, "Suspended", "FailureTarget", "SuccessCriteriaMet":
		pushCondition(to, f.line, f.value, statusTrue)
	}
}

// autoscalerReplicas reads the line whose label names the target's kind, such as "Deployment pods".
func autoscalerReplicas(to *lazyyaml.Node, root *field) {
	numbers("status.currentReplicas", "status.desiredReplicas")(to, root.get(to.Str("spec", "scaleTargetRef", "kind")+" pods"))
}

var resourceMetric = lazyregexp.New(`^resource (\S+) on pods.*:\s+(\S+).* / (\S+)$`)

func autoscalerMetrics(to *lazyyaml.Node, f *field) {
	for _, entry := range f.entries() {
		m := resourceMetric.FindStringSubmatch(entry.value)
		if m == nil {
			continue
		}
		for i, side := range [][2]string{{"status.currentMetrics", "resource.current"}, {"spec.metrics", "resource.target"}} {
			if absent(m[i+2]) {
				continue
			}
			metric := push(to, entry.line, side[0])
			put(metric, entry.line, "type", "Resource")
			put(metric, entry.line, "resource.name", m[1])
			if percent, ok := strings.CutSuffix(m[i+2], "%"); ok {
				putNumber(metric, entry.line, side[1]+".averageUtilization", percent)
			} else {
				put(metric, entry.line, side[1]+".averageValue", m[i+2])
			}
		}
	}
}
