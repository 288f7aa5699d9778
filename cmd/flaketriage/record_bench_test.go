//go:build linux

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/flaketriage/flaketriage/internal/evidence/recording"
	"github.com/flaketriage/flaketriage/internal/testutil/controlplane"
)

// benchLoggers is more than the recorder follows, so that it polls the rest, as on a real cluster of this size.
const benchObjects, benchLoggers = 2000, 100

// benchPod is 2.3 KB of JSON, to which the API server adds as much again. A cluster's average object is smaller.
func benchPod(number, restarts int) string {
	var variables []string
	for i := range 24 {
		variables = append(variables, fmt.Sprintf(`{"name":"SETTING_%d","value":"http://service-%d.shop.svc.cluster.local:8080/path"}`, i, number+i))
	}
	return fmt.Sprintf(`{"apiVersion":"v1","kind":"Pod","metadata":{"name":"app-%d","namespace":"shop","uid":"%08[1]d","labels":{"app":"a%[1]d"}},`+
		`"spec":{"nodeName":%q,"containers":[{"name":"app","image":"example.com/app:1","env":[%s]}]},"status":{"phase":"Running",`+
		`"conditions":[{"type":"Ready","status":"True"}],"containerStatuses":[{"name":"app","ready":true,"restartCount":%d,"state":{"running":{}}}]}}`,
		number, controlplane.NodeName, strings.Join(variables, ","), restarts)
}

// benchLines are as long as real ones, and more often have a word that makes the redaction look closer.
var benchLines = []string{
	`I0102 03:04:05.678901       1 controller.go:120] "Reconciled" controller="widget" Widget="shop/w-%d" reconcileID="%x" took="%dms"`,
	`I0102 03:04:05.678901       1 queue.go:88] "Finished syncing" logger="endpoints" key="shop/w-%d" reconcileID="%x" took="%dms"`,
	`{"level":"info","ts":"2026-01-02T03:04:05.678Z","logger":"sync","msg":"applied the desired state","controller":"widget",` +
		`"controllerGroup":"example.com","Widget":{"name":"w-%d","namespace":"shop"},"reconcileID":"%x","generation":%d}`,
	`10.244.0.1 - - [02/Jan/2026:03:04:05 +0000] "GET /api/widgets/%d?trace=%x HTTP/1.1" 200 %d "-" "kube-probe/1.34"`,
	`I0102 03:04:05.678901       1 certs.go:61] "Read the secret and found it current" Secret="shop/w-%d-tls" reconcileID="%x" days=%d`,
}

func benchLine(random *rand.Rand) string {
	return fmt.Sprintf(benchLines[random.IntN(len(benchLines))], random.IntN(500), random.Uint64(), random.IntN(900))
}

func reportUsage(b *testing.B, process *os.ProcessState) (cpu time.Duration) {
	b.ReportMetric(float64(process.SysUsage().(*syscall.Rusage).Maxrss)*1024/megabyte, "peak-MB")
	return process.UserTime() + process.SystemTime()
}

// cpuSoFar returns the processor time that a running process has used.
func cpuSoFar(b *testing.B, pid int) time.Duration {
	const tick, userColumn = 10 * time.Millisecond, 13
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		b.Fatal(err)
	}
	var user, system time.Duration
	if _, err := fmt.Sscan(strings.Join(strings.Fields(string(stat))[userColumn:], " "), &user, &system); err != nil {
		b.Fatal(err)
	}
	return (user + system) * tick
}

// BenchmarkRecordABusyCluster records 2,000 Pods for a minute, with 50 changes and 1,000 log lines a second.
func BenchmarkRecordABusyCluster(b *testing.B) {
	const seconds, linesPerSecond, changesPerSecond, writers = 60, 1000, 50, 5
	server := controlplane.New(b)
	server.Start()
	server.Create("/api/v1/namespaces", `{metadata: {name: shop}}`)
	c, random := testCluster{server, server.AddKubelet()}, rand.New(rand.NewPCG(1, 2))
	for i := range benchObjects {
		c.Create(shop+"/pods", benchPod(i, 0))
	}
	for i := range 100 {
		c.Create(shop+"/secrets", fmt.Sprintf(`{metadata: {name: s%d}, stringData: {password: "%x"}}`, i, random.Uint64()))
	}
	for b.Loop() {
		r := c.record(b, "sh")
		for i := range benchLoggers {
			c.kubelet.Log(fmt.Sprintf("shop/app-%d/app", i), "starting")
			c.setContainer("shop", fmt.Sprint("app-", i), "True", `"restartCount": 0, "state": {"running": {"startedAt": "NOW"}}`)
		}
		loaded, listing := time.Now(), cpuSoFar(b, r.Process.Pid)
		b.ReportMetric(listing.Seconds(), "start-cpu-s")
		var load sync.WaitGroup
		steadily := func(perSecond int, act func(i int)) {
			load.Go(func() {
				for i := range seconds * perSecond {
					time.Sleep(time.Until(loaded.Add(time.Duration(i) * time.Second / time.Duration(perSecond))))
					act(i)
				}
			})
		}
		steadily(linesPerSecond, func(i int) { c.kubelet.Log(fmt.Sprintf("shop/app-%d/app", i%benchLoggers), benchLine(random)) })
		for writer := range writers {
			steadily(changesPerSecond/writers, func(i int) {
				path := fmt.Sprintf("%s/pods/app-%d/status", shop, (i*writers+writer)%benchObjects)
				c.Patch(path, fmt.Sprintf(`{"status": {"message": "change %d"}}`, i))
			})
		}
		load.Wait()
		b.ReportMetric(seconds*changesPerSecond/time.Since(loaded).Seconds(), "changes/s")
		r.say("sleep 1; exit 0").wantStatus(0)
		// On a busy machine the load takes longer than planned, which must not flatter the figure.
		b.ReportMetric(100*(reportUsage(b, r.ProcessState)-listing).Seconds()/seconds, "%core")
		b.ReportMetric(float64(len(r.read(defaultRecording)))/megabyte, "file-MB")
		r.wantCount(`\tlog\t`, seconds*linesPerSecond+benchLoggers)
		r.wantCount(`"message":"change \d+"`, seconds*changesPerSecond)
	}
}

// BenchmarkAnalyzeALongRecording diagnoses two hours of 2,000 Pods with 5 changes and 100 log lines a second, and three failed tests.
func BenchmarkAnalyzeALongRecording(b *testing.B) {
	path := filepath.Join(b.TempDir(), defaultRecording)
	writeLongRecording(b, path)
	for b.Loop() {
		analyze := exec.Command("flaketriage", "analyze", path)
		if out, err := analyze.CombinedOutput(); err != nil || !strings.Contains(string(out), "OOMKilled") {
			b.Fatalf("%v\n%s", err, out)
		}
		b.ReportMetric(reportUsage(b, analyze.ProcessState).Seconds(), "cpu-s")
	}
}

func writeLongRecording(b *testing.B, path string) {
	const seconds, testSeconds = 7200, 600
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	pending := []byte(recording.Header)
	packer, _ := gzip.NewWriterLevel(file, 2)
	// flush ends a gzip member, as the recorder does twice a second for each sort of record.
	flush := func() {
		packer.Reset(file)
		_, _ = packer.Write(pending)
		_ = packer.Close()
		pending = pending[:0]
	}
	defer flush()
	now, random := time.Date(2026, 1, 2, 3, 0, 0, 0, time.UTC), rand.New(rand.NewPCG(1, 2))
	put := func(typ recording.Type, subject, body string) {
		pending = recording.Record{Time: now, Type: typ, Cluster: "kind", Subject: subject, Body: body}.Append(pending)
	}
	for i := range benchObjects {
		put(recording.Object, fmt.Sprint("Pod/shop/app-", i), benchPod(i, 0))
	}
	put(recording.Listed, "Pod//", "")
	put(recording.Start, "v1", "make e2e")
	for second := range seconds {
		test := second / testSeconds
		if now = now.Add(time.Second); second%testSeconds == 0 {
			put(recording.Output, "", fmt.Sprint("=== RUN   Test", test))
		}
		for _, changes := range [...]int{2, 3} {
			for range changes {
				changed := 1 + random.IntN(benchObjects-1)
				put(recording.Object, fmt.Sprint("Pod/shop/app-", changed), benchPod(changed, 0))
			}
			flush()
			for range 50 {
				put(recording.Log, fmt.Sprintf("shop/app-%d/app/0/%08[1]d", random.IntN(benchLoggers)), benchLine(random))
			}
			flush()
		}
		switch {
		case second%testSeconds != testSeconds-1:
		case test%4 != 3:
			put(recording.Output, "", fmt.Sprintf("--- PASS: Test%d (600.00s)", test))
		default:
			killed := fmt.Sprintf(`"state":{"waiting":{"reason":"CrashLoopBackOff"}},"lastState":{"terminated":`+
				`{"reason":"OOMKilled","exitCode":137,"finishedAt":%q}}`, now.Format(time.RFC3339))
			put(recording.Object, "Pod/shop/app-0",
				strings.NewReplacer(`"state":{"running":{}}`, killed, `"True"`, `"False"`, "true", "false").Replace(benchPod(0, test)))
			put(recording.Output, "", "    e2e_test.go:40: error: timed out waiting for the condition on pods/app-0")
			put(recording.Output, "", fmt.Sprintf("--- FAIL: Test%d (600.00s)", test))
		}
	}
	put(recording.Exit, "1", "Process completed with exit code 1.")
}
