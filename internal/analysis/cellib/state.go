package cellib

import (
	"cmp"
	"strconv"
	"strings"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/normalize"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/redact"
)

var state = []function{
	reading("field(object, path)", FactType, "The value at a dotted path, such as `spec.replicas` or `metadata.labels.example.org/tier`.", func(c *Context, o *evidence.Object, args ...string) ref.Val {
		return c.field(lookup(o.Node, args[0]))
	}),
	{"field(fact, path)", []*types.Type{FactType, types.StringType}, FactType, "A value further down.", func(args ...ref.Val) ref.Val {
		fact := args[0].(*Fact)
		found := fact.c.field(lookup(fact.node, string(args[1].(types.String))))
		if found.node != nil && found.node.Key == "value" {
			found.maskAfter("name: " + fact.node.Str("name") + ", value: ")
		}
		return found
	}},
	{"items(fact)", []*types.Type{FactType}, factList, "The elements of a list, or the members of a map.", func(args ...ref.Val) ref.Val {
		fact := args[0].(*Fact)
		var previous string
		return factsOf(fact.node.Items(), func(node *lazyyaml.Node) *Fact {
			item := fact.c.field(node)
			if strings.HasPrefix(previous, "-") {
				item.maskAfter(previous + " ")
			}
			previous = node.Value
			return item
		})
	}},
	reading("condition(object, type)", FactType, "A condition, from either of Cluster API's lists.", func(c *Context, o *evidence.Object, args ...string) ref.Val {
		condition := o.Condition(args[0])
		fact := c.quoted(condition.Quote())
		fact.Text, fact.status, fact.reason, fact.object = condition.Message, condition.Status, condition.Reason, o
		return fact
	}),
	reading("ready(object)", types.BoolType, "Whether a Pod is Ready, or any other object is free of trouble.", func(c *Context, o *evidence.Object, _ ...string) ref.Val {
		c.cite(o.Condition("Ready").Quote())
		if o.Type == "Pod" {
			return types.Bool(health.PodReady(o))
		}
		return types.Bool(c.Graph.Trouble(o) == nil)
	}),
	about("trouble(object)", FactType, "What is wrong with it. The status is `faint` (healthy clusters show it too), `waiting` or `failing`.", func(c *Context, o *evidence.Object, _ ...string) ref.Val {
		return c.trouble(o, c.Graph.Trouble(o))
	}),
	reading("container(pod)", FactType, "The spec of the container that is most likely at fault. Its text is the container's name, and its count the restarts.", func(c *Context, o *evidence.Object, _ ...string) ref.Val {
		culprit := health.Culprit(o)
		return &Fact{c: c, Found: culprit.Spec != nil, Text: culprit.Name(), node: culprit.Spec, count: culprit.Status.Int("restartCount")}
	}),
	reading("exit(pod)", FactType, "How that container last ended: its reason, its exit code as the number, and how long it had run.", func(c *Context, o *evidence.Object, _ ...string) ref.Val {
		culprit := health.Culprit(o)
		exit := culprit.Exit()
		fact := c.quoted(health.ExitQuote(culprit))
		fact.Text, fact.reason, fact.number, fact.node = exit.Str("message"), exit.Str("reason"), float64(exit.Int("exitCode")), exit
		fact.numberless = exit != nil && exit.Get("exitCode") == nil
		if started := exit.Time("startedAt"); !started.IsZero() {
			fact.lasted = exit.Time("finishedAt").Sub(started)
		}
		return fact
	}),
	reading("started(pod)", types.BoolType, "Whether it has got as far as creating a container.", func(_ *Context, o *evidence.Object, _ ...string) ref.Val { return types.Bool(health.Started(o)) }),
	about("pulling(pod)", FactType, "The start of an image pull that has not ended. Its text is the image.", func(c *Context, o *evidence.Object, _ ...string) ref.Val {
		event := health.Pulling(o)
		if event == nil {
			return c.absent()
		}
		fact := c.quoted(event.Quote())
		fact.Text, fact.lasted = strings.Trim(strings.TrimPrefix(event.Message, "Pulling image "), `"`), event.Age(c.Graph.Now)+event.Span()
		return fact
	}),
	reading("probes(pod)", factList, "That container's probes. The reason is `Startup`, `Liveness` or `Readiness`, the status `failing` or `passing`, the text the latest failure, and the number the port. It lasts as long as it waits for a start. Its groups are `port`, `method` and `path`.", func(c *Context, o *evidence.Object, _ ...string) ref.Val {
		return factsOf(probesOf(c.Graph, o), c.probe)
	}),
	about("onlyWaits(object)", types.BoolType, "Whether it is in trouble though nothing at or below it has failed outright.", func(c *Context, o *evidence.Object, _ ...string) ref.Val {
		return types.Bool(c.Graph.OnlyWaits(o))
	}),
	reading("addresses(pod)", factList, "The `host:port` values in its environment that name a Service. The status is `served`, `wrong-port`, `misspelt` or `absent`, and the object is the Service that is meant.", func(c *Context, o *evidence.Object, _ ...string) ref.Val {
		return factsOf(c.addressesOf(o), c.address)
	}),
}

var texts = []function{
	ofText("stableName(name)", "A name without its generated parts.", normalize.Name),
	ofText("stableImage(image)", "An image without its tag and digest.", normalize.Image),
	ofText("stableMessage(message)", "The plain words of a message, without names, addresses and numbers.", normalize.Message),
	ofText("stableComplaint(message)", "The words of a test's complaint that go into its fingerprint.", normalize.Complaint),
	ofText("registry(image)", "The host that an image is pulled from.", normalize.Registry),
	ofObject("missing(object, gap)", types.BoolType, "Always unknown. It says what proof is missing, as in `proved || missing(self, \"…\")`.", func(o *Object, args ...string) ref.Val {
		return o.c.unknown("%s", args[0])
	}),
}

func ofText(call, doc string, run func(string) string) function {
	return function{call, []*types.Type{types.StringType}, types.StringType, doc, func(args ...ref.Val) ref.Val {
		return types.String(run(string(args[0].(types.String))))
	}}
}

func factsOf[T any](items []T, convert func(T) *Fact) ref.Val {
	values := make([]ref.Val, len(items))
	for i, item := range items {
		values[i] = convert(item)
	}
	return types.NewRefValList(types.DefaultTypeAdapter, values)
}

// lookup follows a dotted path. Keys may hold dots themselves, as labels do.
func lookup(node *lazyyaml.Node, path string) *lazyyaml.Node {
	if found := node.Get(path); found != nil || node == nil {
		return found
	}
	for i := range len(path) {
		if path[i] != '.' {
			continue
		}
		if found := lookup(node.Get(path[:i]), path[i+1:]); found != nil {
			return found
		}
	}
	return nil
}

func (c *Context) field(node *lazyyaml.Node) *Fact {
	fact := c.quoted(evidence.QuoteOf(node).At(node.Time(), "field"))
	fact.Text, fact.number, fact.node = node.Str(), normalize.Quantity(node.Str()), node
	return fact
}

// maskAfter hides a value that only its neighbour shows to be secret: a variable's name, or the flag before it.
func (f *Fact) maskAfter(neighbour string) {
	if f.Text != "" && redact.Text(neighbour+f.Text) != neighbour+redact.Text(f.Text) {
		f.Quote.Text, f.Text = strings.ReplaceAll(f.Quote.Text, f.Text, redact.Mask), redact.Mask
	}
}

func (c *Context) trouble(o *evidence.Object, trouble *health.Trouble) *Fact {
	if trouble == nil {
		return c.absent()
	}
	fact := c.quoted(trouble.Quote.At(cmp.Or(trouble.Quote.Time, trouble.Since), cmp.Or(trouble.Quote.Clock, "condition")))
	fact.Found, fact.Text, fact.reason, fact.object = true, trouble.Why, trouble.Reason, o
	fact.status = [...]string{health.Faint: "faint", health.Waiting: "waiting", health.Failing: "failing"}[trouble.Level]
	if !trouble.Since.IsZero() {
		fact.lasted = c.Graph.Now.Sub(trouble.Since)
	}
	return fact
}

func (c *Context) probe(probe containerProbe) *Fact {
	fact := c.quoted(evidence.QuoteOf(cmp.Or(probe.Spec.Get(probe.Method, "port"), probe.Spec.Get("failureThreshold"))))
	fact.Text, fact.status = "", "passing"
	if probe.Failure != nil {
		fact = c.quoted(probe.Failure.Quote())
		fact.Text, fact.status, fact.count = probe.Failure.Message, "failing", probe.Failure.Count
	}
	fact.Found, fact.reason, fact.number, fact.lasted, fact.node = true, probe.Kind, float64(probe.Port), probe.Budget(), probe.Spec
	fact.groups = map[string]string{"port": strconv.Itoa(probe.Port), "method": probe.Method, "path": probe.Spec.Str(probe.Method, "path")}
	return fact
}

func (c *Context) address(address serviceAddress) *Fact {
	fact := c.quoted(address.Quote)
	fact.Text, fact.object, fact.groups = address.Host+":"+address.Port, cmp.Or(address.Service, address.Near), map[string]string{"host": address.Host, "port": address.Port}
	switch {
	case address.Served():
		fact.status = "served"
	case address.Service != nil:
		fact.status = "wrong-port"
	case address.Near != nil:
		fact.status = "misspelt"
	default:
		fact.status = "absent"
	}
	return fact
}
