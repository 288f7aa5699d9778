package diagnose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/normalize"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/redact"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// baseline is what a green run shows. It is nil where none was given.
type baseline struct {
	suspects map[string]bool
	// errors holds the errors of each workload's logs.
	errors  map[[2]string]bool
	objects map[evidence.Key]*object
	// listed holds the types and namespaces that the green run has objects of.
	listed map[evidence.Key]bool
}

// Discount takes note of a green run: what stands broken in it, what it logs, and its objects.
func (d *Diagnoser) Discount(ctx context.Context, green *evidence.Report) {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	b := &baseline{suspects: map[string]bool{}, errors: map[[2]string]bool{}, objects: map[evidence.Key]*object{}, listed: map[evidence.Key]bool{}}
	for _, snapshot := range green.Snapshots {
		f := &failure{snapshot: snapshot}
		d.prepare(ctx, green, f, nil)
		for _, s := range d.suspects(ctx, f) {
			b.suspects[s.identity()] = true
		}
		b.take(snapshot)
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		d.Warn(fmt.Errorf("baseline: it was not read to its end within %s, so it discounts less", timeLimit))
	}
	d.baseline = b
}

func (b *baseline) take(snapshot *evidence.Snapshot) {
	for _, log := range snapshot.Logs {
		for _, series := range log.Errors {
			if log.Pod != nil {
				b.errors[loggedError(log.Pod, series.Last().Text)] = true
			}
		}
	}
	for _, cluster := range snapshot.Clusters {
		for _, o := range cluster.Objects {
			key := stableKey(o)
			b.objects[key] = o
			b.listed[evidence.Key{Type: key.Type, Namespace: key.Namespace}] = true
		}
	}
}

func loggedError(pod *object, line string) [2]string {
	return [2]string{normalize.Name(pod.Name), normalize.Message(line)}
}

func stableKey(o *object) evidence.Key {
	return evidence.Key{Type: o.Type, Namespace: normalize.Name(o.Namespace), Name: normalize.Name(o.Name)}
}

// shows reports whether the green run has the same trouble.
func (b *baseline) shows(s *suspect) bool {
	if b == nil || s.ofTest() {
		return false
	}
	if s.logsOnly() {
		return b.errors[loggedError(s.anchors[0], s.Graph.Trouble(s.anchors[0]).Quote.Text)]
	}
	return b.suspects[s.identity()]
}

const maxDifferences, maxFields = 12, 3

// differences says how the objects that the tests used differ from the green run's. What a controller made follows from its owner.
func (b *baseline) differences(failures []*failure, shown []*suspect) []verdict.Link {
	if b == nil {
		return nil
	}
	var objects []*object
	for _, s := range shown {
		objects = append(objects, s.chain()...)
	}
	for _, f := range failures {
		if f.ties != nil {
			objects = append(objects, f.ties.Objects...)
		}
	}
	var all []verdict.Link
	seen := map[*object]bool{}
	for _, o := range objects {
		for o.Owner != nil && slices.Contains([]string{"Pod", "ReplicaSet"}, o.Type) {
			o = o.Owner
		}
		if why := b.difference(o); !seen[o] && why != "" && len(all) < maxDifferences {
			all = append(all, verdict.Link{Object: reference(o), Why: excerpt(why, "", maxSummary)})
		}
		seen[o] = true
	}
	return all
}

func (b *baseline) difference(o *object) string {
	key := stableKey(o)
	green := b.objects[key]
	switch {
	case o.Uncollected || o.Type == "Node" || o.Owner != nil && o.Get("spec") == nil:
		return ""
	case green == nil && b.listed[evidence.Key{Type: key.Type, Namespace: key.Namespace}]:
		return "is not in the green run"
	case green == nil:
		return ""
	}
	was, is := settings(green), settings(o)
	both := maps.Clone(was)
	maps.Copy(both, is)
	var changes []string
	for _, path := range slices.Sorted(maps.Keys(both)) {
		if !sameSetting(was[path], is[path]) {
			changes = append(changes, describeChange(path, was[path], is[path]))
		}
	}
	if extra := len(changes) - maxFields; extra > 0 {
		changes = append(changes[:maxFields], fmt.Sprintf("and %d more", extra))
	}
	return strings.Join(changes, "; ")
}

// assigned lists the fields that the cluster fills in anew on every run.
var assigned = []string{"clusterIP", "clusterIPs", "nodePort", "nodeName", "uid", "resourceVersion", "creationTimestamp", "caBundle", "ca.crt", "volumeName"}

// settings flattens what a person sets on an object. A list's items go by their names, where they have them.
func settings(o *object) map[string]string {
	all := map[string]string{}
	var walk func(path string, node *lazyyaml.Node)
	walk = func(path string, node *lazyyaml.Node) {
		if node.Kind != lazyyaml.Map && node.Kind != lazyyaml.List {
			all[path] = node.Value
		}
		for i, item := range node.Items() {
			step := item.Key
			if node.Kind == lazyyaml.List {
				step = normalize.Name(cmp.Or(item.Str("name"), strconv.Itoa(i)))
			}
			routine := strings.HasSuffix(step, "-uid") || strings.HasPrefix(step, "kube-api-access") || step == "name" && node.Key == ""
			if !slices.Contains(assigned, step) && !routine {
				walk(path+"."+step, item)
			}
		}
	}
	for _, section := range [...]string{"spec", "data", "rules", "webhooks"} {
		if node := o.Get(section); node != nil {
			walk(section, node)
		}
	}
	return all
}

// sameSetting overlooks a generated suffix, and nothing else.
func sameSetting(a, b string) bool {
	generated := len(a) == len(b) && normalize.Name(a) == normalize.Name(b) && !strings.ContainsAny(a, ":/. ")
	return a == b || generated
}

func describeChange(path, was, is string) string {
	name := strings.TrimSuffix(path, ".value")
	name = name[strings.LastIndexByte(name, '.')+1:]
	path = strings.Replace(path, "spec.template.spec.", "", 1)
	secret := func(value string) bool { return redact.Text(name+": "+value) != name+": "+value }
	switch {
	case secret(was) || secret(is) || len(was)+len(is) > maxWhy || strings.Contains(was+is, "\n"):
		return path + " differs"
	case was == "":
		return fmt.Sprintf("%s is %s, and was not set", path, is)
	case is == "":
		return fmt.Sprintf("%s is not set, and was %s", path, was)
	}
	return fmt.Sprintf("%s is %s, and was %s", path, is, was)
}
