package triage_test

import (
	"fmt"
	"strings"

	"golang.org/x/tools/txtar"
)

// These build the evidence of a made-up run. Its tests run from 10:25:00 to 10:29:00, and its snapshot is of 10:30:00.
const (
	beforeTheTest = "10:05:00"
	inTheTest     = "10:25:10"
)

func file(name, text string) evidence { return evidence{txtar.File{Name: name, Data: []byte(text)}} }

func snapshot(objects ...string) evidence {
	return append(file("collected.timestamp", "2026-03-01 10:30:00 UTC\n"), file("objects.yaml", strings.Join(objects, "---\n"))...)
}

func logLines(clock string, lines ...string) (text string) {
	for _, line := range lines {
		text += "2026-03-01T" + clock + ".0000000Z " + line + "\n"
	}
	return text
}

// step is the log of a step that fails with the given output.
func step(command string, output ...string) evidence {
	return file("job.log", logLines("10:25:00", "##[group]Run "+command, command, "##[endgroup]")+
		logLines("10:29:00", append(output, "##[error]Process completed with exit code 1.")...))
}

// goTests is the log of Go tests that all fail with one complaint.
func goTests(complaint string, names ...string) evidence {
	text := logLines("10:25:00", "##[group]Run go test ./e2e", "##[endgroup]")
	for _, name := range names {
		text += logLines("10:25:00", "=== RUN   "+name) + logLines("10:29:00", "    "+complaint, "--- FAIL: "+name+" (240.00s)")
	}
	return file("job.log", text+logLines("10:29:00", "FAIL", "##[error]Process completed with exit code 1."))
}

// waitFor is the log of a test that waits in vain for an object of the namespace shop.
func waitFor(object string) evidence {
	const complaint = `shop_test.go:58: "kubectl -n shop wait %[1]s --for=condition=Ready --timeout=240s" failed: ` +
		`error: timed out waiting for the condition on %[1]s`
	return goTests(fmt.Sprintf(complaint, object), "TestCheckout")
}

// pod writes the Pod "namespace/name", which is as it is since it was created.
func pod(id, created, phase, ready, containerStatus string) string {
	namespace, name, _ := strings.Cut(id, "/")
	return fmt.Sprintf(`apiVersion: v1
kind: Pod
metadata: {name: %[1]s, namespace: %[2]s, creationTimestamp: '2026-03-01T%[3]sZ'}
spec: {nodeName: node1, containers: [{name: main, image: 'ghcr.io/acme/%[1]s:1.4'}]}
status:
  phase: %[4]s
  conditions: [{type: Ready, status: '%[5]s', lastTransitionTime: '2026-03-01T%[3]sZ'}]
  containerStatuses: [{name: main, %[6]s}]
`, name, namespace, created, phase, ready, containerStatus)
}

func readyPod(id, created string) string {
	return pod(id, created, "Running", "True", "ready: true, state: {running: {startedAt: '2026-03-01T"+created+"Z'}}")
}

// What a registry answers to a pull. The first is a defect, the second a fault of infrastructure, and no rule knows the third.
const (
	noSuchImage = "manifest unknown"
	rateLimited = "429 Too Many Requests - Server message: toomanyrequests: retry later"
	oddAnswer   = "the layer is upside down"
)

func pullingPod(id, created, answer string) string {
	namespace, name, _ := strings.Cut(id, "/")
	return pod(id, created, "Pending", "False", "ready: false, state: {waiting: {reason: ImagePullBackOff}}") + fmt.Sprintf(`---
apiVersion: v1
kind: Event
involvedObject: {kind: Pod, namespace: %[2]s, name: %[1]s}
type: Warning
reason: Failed
message: 'Failed to pull image "ghcr.io/acme/%[1]s:1.4": %[4]s'
count: 4
firstTimestamp: '2026-03-01T%[3]sZ'
lastTimestamp: '2026-03-01T10:28:50Z'
`, name, namespace, created, answer)
}

// kilnWith writes an object of the namespace shop, of a kind that nothing describes. The fields are those of its Ready condition.
func kilnWith(name, fields string) string {
	return fmt.Sprintf(`apiVersion: example.org/v1
kind: Kiln
metadata: {name: %s, namespace: shop, creationTimestamp: '2026-03-01T10:25:10Z'}
status:
  conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-01T10:25:10Z', %s}]
`, name, fields)
}
