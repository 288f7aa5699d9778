package graph

import (
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/normalize"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
)

// findBlockers tries ever weaker kinds of link, and stops at the first that leads to trouble.
func (g *Graph) findBlockers(o *Object) []*Object {
	trouble := g.Trouble(o)
	if trouble == nil {
		return g.standingFirst(g.brokenParts(o, partsDepth))
	}
	declared := g.accountingFor(o, g.declared(o))
	for _, other := range g.noted[o] {
		blocker := g.Trouble(other)
		if blocker != nil && !slices.Contains(declared, other) && (!blocker.Over() || holdsUp(trouble, blocker, g.Now)) {
			declared = append(declared, other)
		}
	}
	if len(declared) > 0 {
		return g.standingFirst(declared)
	}
	return g.standingFirst(g.accountingFor(o, g.implied(o)))
}

// accountingFor keeps the candidates whose trouble can account for the object's.
func (g *Graph) accountingFor(o *Object, candidates []*Object) []*Object {
	var blockers []*Object
	trouble, seen := g.Trouble(o), map[*Object]bool{o: true}
	for _, other := range candidates {
		blocker := g.Trouble(other)
		if blocker == nil || seen[other] {
			continue
		}
		// An object with an error of its own is not explained by something that is merely slow.
		graveEnough := blocker.Level > health.Faint || trouble.Level < health.Failing || other.Type == "Service"
		if graveEnough && holdsUp(trouble, blocker, g.Now) {
			seen[other] = true
			blockers = append(blockers, other)
		}
	}
	return blockers
}

// declared lists what the object's own fields and messages say that it needs.
func (g *Graph) declared(o *Object) []*Object {
	if g.Trouble(o).Reason == "Terminating" {
		return g.holdingUp(o)
	}
	switch o.Type {
	case "Pod":
		return g.podNeeds(o)
	case "Node":
		if health.LacksNetwork(o) {
			return networkAgents(o.Cluster, o.Name)
		}
		return nil
	case "Service":
		if backends := g.Backends(o); len(backends) > 0 && g.Trouble(o).Reason != "NoEndpoints" {
			return nil
		}
		return slices.Concat(g.Backends(o), g.Providers(o))
	case "APIService":
		return []*Object{o.Cluster.Get("Service", o.Str("spec", "service", "namespace"), o.Str("spec", "service", "name"))}
	case "PersistentVolumeClaim":
		return slices.Concat(g.named(o), g.brokenParts(o, partsDepth), provisioners(o))
	case "ReplicaSet", "StatefulSet", "DaemonSet", "Job":
		if g.Trouble(o).Reason == "FailedCreate" {
			return g.named(o)
		}
	}
	return g.customNeeds(o)
}

// implied lists what can hold up an object that names no blocker: its operator,
// or Pods that were deleted along with the reason for their failure.
func (g *Graph) implied(o *Object) []*Object {
	if g.Trouble(o).Level == health.Failing && o.Type != "Job" {
		return nil
	}
	found := g.brokenOperators(o)
	// A Pod that has got going speaks for itself, unless it is too young to have failed as its forerunner did.
	if o.Uncollected || o.Type == "Pod" && (health.Started(o) || health.Pulling(o) != nil) && g.Trouble(o).Level > health.Faint {
		return found
	}
	names := []evidence.Key{{Namespace: o.Namespace, Name: o.Name}}
	for _, statement := range g.Statements(o) {
		for _, match := range objectMention.FindAllStringSubmatch(statement.Text, -1) {
			names = append(names, evidence.Key{Namespace: match[2], Name: match[3]})
		}
	}
	for _, cluster := range g.clustersOf(o) {
		for _, gone := range cluster.Uncollected {
			if slices.ContainsFunc(names, func(k evidence.Key) bool {
				return k.Namespace == gone.Namespace && normalize.Name(k.Name) == normalize.Name(gone.Name)
			}) {
				found = append(found, gone)
			}
		}
	}
	return found
}

// partsDepth is how far trouble is looked for inside parts that seem healthy.
const partsDepth = 5

// maxBrokenParts bounds the search, since parts can be shared and so be met many times over.
const maxBrokenParts = 2000

// brokenParts lists the nearest troubled objects among those that o owns, renders or stands for.
func (g *Graph) brokenParts(o *Object, depth int) []*Object {
	if depth == 0 || o.Type == "Node" {
		return nil
	}
	var found []*Object
	parts := slices.Concat(g.parts(o), orphans(o))
	if g.Trouble(o) == nil && g.hasNotes {
		// A workload that was rolled back looks healthy, and its failed Pods are gone.
		parts = slices.Concat(parts, slices.DeleteFunc(g.FormerPods(o), func(pod *Object) bool { return !g.failing(pod) }))
	}
	for _, part := range parts {
		switch trouble := g.Trouble(part); {
		case trouble == nil:
			found = append(found, g.brokenParts(part, depth-1)...)
		case trouble.Level > health.Faint || part.Type != "Service":
			found = append(found, part)
		}
		if len(found) > maxBrokenParts {
			break
		}
	}
	return found
}

// named lists the objects that the object's messages, or its controller's last error, point at.
func (g *Graph) named(o *Object) []*Object {
	var found []*Object
	for _, statement := range g.Statements(o) {
		found = append(found, g.Mentioned(o, statement.Text)...)
	}
	if line, ok := g.ErrorLine(o); ok && o.Type != "Pod" {
		found = append(found, g.Mentioned(o, logs.Message(line.Text))...)
	}
	for _, statement := range g.logged[o] {
		if statement.Speaker != nil && Unreachable(statement.Text) {
			found = append(found, g.Mentioned(o, statement.Text)...)
		}
	}
	// A message often names the object's owner, which is no blocker.
	return slices.DeleteFunc(found, func(other *Object) bool { return slices.Contains(other.Owned, o) })
}

// holdingUp lists what keeps an object from being deleted.
func (g *Graph) holdingUp(o *Object) []*Object {
	parts := map[*Object]bool{}
	for _, part := range g.parts(o) {
		parts[part] = true
	}
	found := slices.Concat(g.named(o), g.Filter(func(other *Object) bool {
		inside := o.Type == "Namespace" && other.Namespace == o.Name && other.Cluster == o.Cluster || parts[other] ||
			o.Type == "PersistentVolumeClaim" && other.Type == "Pod" && slices.Contains(claims(other), o)
		return inside && g.Trouble(other).Reason == "Terminating"
	}))
	if node := o.Cluster.Get("Node", "", o.Str("spec", "nodeName")); o.Type == "Pod" {
		found = append(found, node)
	}
	return found
}

// namesSecret reports whether a spec, within a few levels, names the Secret.
func namesSecret(node *lazyyaml.Node, secret string, depth int) bool {
	return depth > 0 && slices.ContainsFunc(node.Items(), func(field *lazyyaml.Node) bool {
		named := strings.Contains(strings.ToLower(field.Key), "secret") || field.Key == "target"
		return named && (field.Value == secret || field.Str("name") == secret) || namesSecret(field, secret, depth-1)
	})
}

func (g *Graph) failing(o *Object) bool {
	trouble := g.Trouble(o)
	return trouble != nil && trouble.Level == health.Failing
}
