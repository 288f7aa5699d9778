package graph_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/kind"
	"github.com/flaketriage/flaketriage/internal/evidence/load"
)

// In these documents # stands for a number that counts the copies.
const (
	readyPod = `apiVersion: v1
kind: Pod
metadata: {name: web#-0, namespace: app, labels: {tier: web, app: web#}}
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
`
	service = `apiVersion: v1
kind: Service
metadata: {name: web#, namespace: app}
spec: {selector: {tier: web, app: web#}}
`
	pendingPod = `apiVersion: v1
kind: Pod
metadata: {name: slow, namespace: app}
status: {phase: Pending}
`
	podEvents = `apiVersion: v1
kind: Event
metadata: {name: pull#, namespace: app}
involvedObject: {kind: Pod, name: slow, namespace: app}
reason: Pulling
message: Pulling image "app:#"
---
apiVersion: v1
kind: Event
metadata: {name: mount#, namespace: app}
involvedObject: {kind: Pod, name: slow, namespace: app}
type: Warning
reason: FailedMount
message: cannot mount the image "app:#"
`
	// widget mentions a Pod and a Service, and has its controller looked for.
	widget = `apiVersion: widgets.example.org/v1
kind: Widget
metadata: {name: w#, namespace: app}
status: {conditions: [{type: Ready, status: "False", message: "pod web#-0 behind Service/app/web# at 10.0.0.1:80 is slow"}]}
`
	// failedPod has its siblings looked for.
	failedPod = `apiVersion: v1
kind: Pod
metadata: {name: job#-0, namespace: app}
status: {phase: Failed}
`
)

// BenchmarkGrowth judges each input at two sizes, and finds its roots. The larger should take ten times as long.
func BenchmarkGrowth(b *testing.B) {
	for _, input := range []struct {
		name, once, repeated string
		size                 int
	}{
		{"pods-by-services", pendingPod, readyPod + "---\n" + service, 500},
		{"events-of-one-pod", pendingPod, podEvents, 1000},
		{"mentions-and-controllers", pendingPod, readyPod + "---\n" + widget, 150},
		{"failed-pods", pendingPod, failedPod, 150},
	} {
		for _, size := range []int{input.size, 10 * input.size} {
			b.Run(fmt.Sprintf("%s/%d", input.name, size), func(b *testing.B) {
				documents := []string{input.once}
				for i := range size {
					documents = append(documents, strings.ReplaceAll(input.repeated, "#", fmt.Sprint(i)))
				}
				benchmarkRoots(b, strings.Join(documents, "---\n"))
			})
		}
	}
}

func benchmarkRoots(b *testing.B, objects string) {
	report, err := load.NewReader(nil).ReadFS(b.Context(), fstest.MapFS{"all.yaml": {Data: []byte(objects)}})
	if err != nil {
		b.Fatal(err)
	}
	snapshot := report.Snapshots[0]
	kinds, _ := kind.InForce(nil, nil)
	for b.Loop() {
		g := graph.New(b.Context(), snapshot, snapshot.Time, kinds)
		if len(g.Troubled()) == 0 {
			b.Fatal("nothing is in trouble")
		}
		for _, o := range g.Troubled() {
			g.Roots(o)
			g.Victims(o)
		}
	}
}
