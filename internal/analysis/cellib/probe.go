package cellib

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// containerProbe is a health check of a container.
type containerProbe struct {
	// Kind is Startup, Liveness or Readiness, and Method is httpGet, tcpSocket, grpc or exec.
	Kind, Method string
	Spec         *lazyyaml.Node
	// Port is zero for a command.
	Port int
	// Failure is the latest warning about it that still stands, or nil.
	Failure *evidence.Event
}

// Budget returns how long after the container's start the probe gives up on it.
func (p containerProbe) Budget() time.Duration {
	const defaultPeriod, defaultThreshold = 10, 3
	retries := cmp.Or(p.Spec.Int("periodSeconds"), defaultPeriod) * cmp.Or(p.Spec.Int("failureThreshold"), defaultThreshold)
	return time.Duration(p.Spec.Int("initialDelaySeconds")+retries) * time.Second
}

var probedPort = regexp.MustCompile(`[\d\]]:(\d{2,5})\b`)

// probesOf lists the probes of the container that is most likely at fault, in the order in which they act.
func probesOf(g *graph.Graph, pod *evidence.Object) []containerProbe {
	container := health.Culprit(pod).Spec
	var probes []containerProbe
	for _, kind := range [...]string{"Startup", "Liveness", "Readiness"} {
		probe := containerProbe{Kind: kind, Spec: container.Get(strings.ToLower(kind) + "Probe")}
		if probe.Spec == nil {
			continue
		}
		for _, method := range [...]string{"httpGet", "tcpSocket", "grpc", "exec"} {
			if action := probe.Spec.Get(method); action != nil {
				probe.Method, probe.Port = method, portNumber(container, action.Get("port"))
			}
		}
		for _, event := range slices.Backward(g.Complaints(pod)) {
			// An event does not always name its container, but another's port gives it away.
			port := probedPort.FindStringSubmatch(event.Message)
			if strings.HasPrefix(event.Message, kind+" probe ") && (port == nil || probe.Port == 0 || port[1] == strconv.Itoa(probe.Port)) {
				probe.Failure = event
				break
			}
		}
		probes = append(probes, probe)
	}
	return probes
}

func portNumber(container, port *lazyyaml.Node) int {
	for _, declared := range container.Items("ports") {
		if port != nil && declared.Str("name") == port.Value {
			return declared.Int("containerPort")
		}
	}
	return port.Int()
}
