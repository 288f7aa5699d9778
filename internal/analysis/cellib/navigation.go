package cellib

import (
	"regexp"
	"slices"
	"strings"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/evidence"
)

func related(call, doc string, list func(*graph.Graph, *evidence.Object) []*evidence.Object) function {
	return about(call, objectList, doc, func(c *Context, o *evidence.Object, _ ...string) ref.Val { return c.objects(list(c.Graph, o)) })
}

func linked(call, doc string, list func(*evidence.Object) []*evidence.Object) function {
	return related(call, doc, func(_ *graph.Graph, o *evidence.Object) []*evidence.Object { return list(o) })
}

var navigation = []function{
	about("owner(object)", ObjectType, "Its controlling owner.", func(c *Context, o *evidence.Object, _ ...string) ref.Val { return c.Object(o.Owner) }),
	linked("owned(object)", "The objects that it owns.", func(o *evidence.Object) []*evidence.Object { return o.Owned }),
	reading("ref(object, path)", ObjectType, "The object named by a reference such as `spec.infrastructureRef`.", func(c *Context, o *evidence.Object, args ...string) ref.Val {
		return c.Object(o.Resolve(lookup(o.Node, args[0])))
	}),
	ofObject("get(object, kind, namespace, name)", ObjectType, "Another object of the same cluster. Unknown if that kind was not collected there.", get),
	ofObject("objects(object, kind)", objectList, "All objects of a kind in the same cluster.", func(o *Object, args ...string) ref.Val {
		if o.cluster == nil {
			return o.c.objects(nil)
		}
		return o.c.objects(o.cluster.All(args[0]))
	}),
	about("pulls(object)", factList, "The images that Pods of the cluster have pulled or are running.", pulls),
	about("collected(object, kind)", types.BoolType, "Whether that kind was collected in its namespace, so that an object's absence means something.",
		func(_ *Context, o *evidence.Object, args ...string) ref.Val {
			return types.Bool(o.Cluster.Collected(args[0], o.Namespace))
		}),
	about("neighbours(object, kind)", objectList, "All objects of a kind in the same namespace.", func(c *Context, o *evidence.Object, args ...string) ref.Val {
		return c.objects(o.Cluster.In(args[0], o.Namespace))
	}),
	about("cluster(object)", ObjectType, "The Cluster API Cluster that it belongs to.", func(c *Context, o *evidence.Object, _ ...string) ref.Val {
		return c.Object(o.Manager())
	}),
	about("workloadCluster(object)", ObjectType, "The cluster that a Cluster API object makes, to pass to `get` and `objects`.", func(c *Context, o *evidence.Object, _ ...string) ref.Val {
		workload := c.Graph.Snapshot.Workload(o.Manager())
		if workload == nil {
			return c.unknown("The workload cluster of `%s` was not collected, so its Nodes and Pods cannot be checked.", o)
		}
		return &Object{c: c, cluster: workload, pseudo: RunKind}
	}),
	related("blockers(object)", "The troubled objects that it waits for. The root of a cycle has none.", func(g *graph.Graph, o *evidence.Object) []*evidence.Object {
		if g.IsRoot(o) {
			return nil
		}
		return g.Blockers(o)
	}),
	related("victims(object)", "The troubled objects that wait for it, at any remove.", (*graph.Graph).Victims),
	related("roots(object)", "What is broken on its own, at or below it.", (*graph.Graph).Roots),
	ofObject("troubled(object)", objectList, "All objects of the same cluster whose trouble is more than faint.", func(o *Object, _ ...string) ref.Val {
		return o.c.objects(slices.DeleteFunc(slices.Clone(o.c.Graph.Troubled()), func(other *evidence.Object) bool {
			return other.Cluster != o.cluster || o.c.Graph.Trouble(other).Level == health.Faint
		}))
	}),
	ofObject("run(object)", ObjectType, "The Run: the management cluster, and the logs that belong to no Pod or machine.", func(o *Object, _ ...string) ref.Val { return o.c.Pseudo(RunKind) }),
	ofObject("test(object)", ObjectType, "The Test whose failure is being explained. It is absent where none is known to have failed.", func(o *Object, _ ...string) ref.Val {
		if o.c.Test == nil && o.c.Graph.Snapshot.Test == "" {
			o.c.ReadTest = true
			return o.c.Object(nil)
		}
		return o.c.Pseudo(TestKind)
	}),
	related("siblings(pod)", "The other Pods of its workload.", (*graph.Graph).Siblings),
	linked("wanted(pod)", "The Nodes that its node selector and required affinity single out. None if they fit no Node, or all.", wantedNodes),
	related("backends(service)", "The Pods that it selects.", (*graph.Graph).Backends),
	related("providers(service)", "The workloads whose Pods it would select.", (*graph.Graph).Providers),
	about("clients(service)", objectList, "The Pods whose environment names it.", func(c *Context, o *evidence.Object, _ ...string) ref.Val {
		return c.objects(c.clientsOf(o))
	}),
	{"mentioned(fact)", []*types.Type{FactType}, objectList, "The objects that a message names, by kind and name, host name, address or API group.", func(args ...ref.Val) ref.Val {
		fact := args[0].(*Fact)
		speaker := fact.object
		if run := fact.c.Pseudo(RunKind); speaker == nil && run.cluster != nil {
			speaker = &evidence.Object{Cluster: run.cluster}
		}
		if speaker == nil {
			return fact.c.objects(nil)
		}
		return fact.c.objects(fact.c.Graph.Mentioned(speaker, fact.Text))
	}},
	ofObject("waiting(object)", objectList, "The troubled objects with nothing failed below them: those that a controller's Pod reconciles, or all of a Run's.", func(o *Object, _ ...string) ref.Val {
		if o.Object != nil {
			return o.c.objects(o.c.Graph.Reconciled(o.Object))
		}
		return o.c.objects(slices.DeleteFunc(slices.Clone(o.c.Graph.Troubled()), func(other *evidence.Object) bool {
			return !o.c.Graph.OnlyWaits(other) || o.c.Graph.Trouble(other).Level == health.Faint
		}))
	}),
}

func get(o *Object, args ...string) ref.Val {
	kind, namespace, name := args[0], args[1], args[2]
	if o.cluster == nil {
		return o.c.unknown("No cluster snapshot was collected.")
	}
	found := o.cluster.Get(kind, namespace, name)
	if found == nil && !o.cluster.Collected(kind, namespace) {
		return o.c.unknown("`%s %s` of cluster `%s` was not collected.", kind, strings.TrimPrefix(namespace+"/"+name, "/"), o.cluster.Name)
	}
	return o.c.Object(found)
}

var pulledImage = regexp.MustCompile(`^Successfully pulled image "([^"]+)"`)

// pulls goes by events too, since some collectors keep no healthy Pod.
func pulls(c *Context, o *evidence.Object, _ ...string) ref.Val {
	var found []*Fact
	seen := map[string]bool{}
	keep := func(image string, quote evidence.Quote) {
		if image != "" && !seen[image] {
			seen[image] = true
			fact := c.quoted(quote)
			fact.Text = image
			found = append(found, fact)
		}
	}
	for _, pod := range slices.Concat(o.Cluster.All("Pod"), o.Cluster.Uncollected) {
		for _, event := range pod.Events {
			if match := pulledImage.FindStringSubmatch(event.Message); match != nil {
				keep(match[1], event.Quote())
			}
		}
		for _, container := range pod.Items("spec", "containers") {
			if health.PodReady(pod) {
				keep(container.Str("image"), evidence.QuoteOf(container.Get("image")))
			}
		}
	}
	return factsOf(found, func(fact *Fact) *Fact { return fact })
}
