package graph

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/normalize"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
)

// findBlockers tries ever weaker kinds of link, and stops at the first that leads to trouble.
func (g *Graph) findBlockers(o *Object) []*Object {
	trouble := g.Trouble(o)
	if trouble == nil {
		return g.brokenParts(o, partsDepth)
	}
	for _, links := range [...]func(*Object) []*Object{g.declared, g.implied} {
		var blockers []*Object
		for _, other := range links(o) {
			blocker := g.Trouble(other)
			// An object with an error of its own is not explained by something that is merely slow.
			if blocker != nil && other != o && !slices.Contains(blockers, other) && (blocker.Level > Faint || trouble.Level < Failing || other.Type == "Service") {
				blockers = append(blockers, other)
			}
		}
		if len(blockers) > 0 {
			return blockers
		}
	}
	return nil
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
		if lacksNetwork(o) {
			return networkAgents(o.Cluster, o.Name)
		}
		return nil
	case "Service":
		if backends := Backends(o); len(backends) > 0 && g.Trouble(o).Reason != "NoEndpoints" {
			return nil
		}
		return slices.Concat(Backends(o), Providers(o))
	case "HelmRelease":
		return g.releaseNeeds(o)
	case "APIService":
		return []*Object{o.Cluster.Get("Service", o.Str("spec", "service", "namespace"), o.Str("spec", "service", "name"))}
	case "PersistentVolumeClaim":
		return slices.Concat(g.named(o), g.brokenParts(o, partsDepth), provisioners(o))
	case "ReplicaSet", "StatefulSet", "DaemonSet", "Job":
		if g.Trouble(o).Reason == "FailedCreate" {
			return g.named(o)
		}
	}
	return slices.Concat(g.named(o), g.brokenParts(o, partsDepth), references(o), g.clusterAPINeeds(o))
}

// implied lists what can hold up an object that names no blocker: its operator, a Job that is
// to set it up, or Pods that were deleted along with the reason for their failure.
func (g *Graph) implied(o *Object) []*Object {
	if g.Trouble(o).Level == Failing && o.Type != "Job" {
		return nil
	}
	found := g.brokenOperators(o)
	if manager := o.Manager(); manager != nil && len(o.Owned) == 0 && strings.HasSuffix(o.Group, "cluster.x-k8s.io") {
		for _, job := range o.Cluster.In("Job", o.Namespace) {
			if strings.HasPrefix(job.Name, manager.Name+"-") {
				found = append(append(found, job), g.brokenParts(job, 1)...)
			}
		}
	}
	// A Pod that has got going speaks for itself, unless it is too young to have failed as its forerunner did.
	if o.Uncollected || o.Type == "Pod" && (Started(o) || Pulling(o) != nil) && g.Trouble(o).Level > Faint {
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

// brokenParts lists the nearest troubled objects among those that o owns, renders or stands for.
func (g *Graph) brokenParts(o *Object, depth int) []*Object {
	if depth == 0 || o.Type == "Node" {
		return nil
	}
	var found []*Object
	for _, part := range g.parts(o) {
		switch trouble := g.Trouble(part); {
		case trouble == nil:
			found = append(found, g.brokenParts(part, depth-1)...)
		case trouble.Level > Faint || part.Type != "Service":
			found = append(found, part)
		}
		if len(found) > maxTroubled {
			break
		}
	}
	return found
}

func (g *Graph) parts(o *Object) []*Object {
	parts := slices.Clip(o.Owned)
	switch {
	case o.Type == "HelmRelease":
		parts = append(parts, g.rendered[o.Key]...)
	case o.Group == "apps.cozystack.io":
		for _, release := range o.Cluster.In("HelmRelease", o.Namespace) {
			labelled := release.Label("apps.cozystack.io/application.kind") == o.Kind && release.Label("apps.cozystack.io/application.name") == o.Name
			if labelled || release.Name == strings.ToLower(o.Kind)+"-"+o.Name {
				parts = append(parts, release)
			}
		}
	case namesakes[o.Type] != "":
		if namesake := o.Cluster.Get(namesakes[o.Type], o.Namespace, o.Name); namesake != nil {
			parts = append(parts, namesake)
		}
	}
	return parts
}

// namesakes gives the part that an object shares its name with, and does not always own.
var namesakes = map[string]string{
	"KubevirtMachine": "VirtualMachine", "VirtualMachine": "VirtualMachineInstance", "DataVolume": "PersistentVolumeClaim",
	"KamajiControlPlane": "TenantControlPlane", "TenantControlPlane": "Deployment",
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
	// A message often names the object's owner, which is no blocker.
	return slices.DeleteFunc(found, func(other *Object) bool { return slices.Contains(other.Owned, o) })
}

func (g *Graph) releaseNeeds(release *Object) []*Object {
	trouble := g.Trouble(release)
	if trouble.Reason == "DependencyNotReady" || strings.Contains(trouble.Why, "dependency '") {
		var found []*Object
		for _, dependency := range release.Items("spec", "dependsOn") {
			found = append(found, release.Cluster.Get("HelmRelease", cmp.Or(dependency.Str("namespace"), release.Namespace), dependency.Str("name")))
		}
		if match := dependencyMention.FindStringSubmatch(trouble.Why); match != nil {
			found = append(found, release.Cluster.Get("HelmRelease", match[1], match[2]))
		}
		return found
	}
	named := slices.Concat(g.named(release), []*Object{release.Resolve(release.Get("spec", "chartRef")), release.Resolve(release.Get("spec", "chart", "spec", "sourceRef"))})
	for _, part := range named {
		if part != nil && g.Trouble(part) == nil && part.Type != "HelmRelease" {
			named = append(named, g.brokenParts(part, partsDepth)...)
		}
	}
	// A release that failed for a reason of its own is not explained by the state of its parts, unless a hook failed.
	if slices.ContainsFunc(named, func(o *Object) bool { return g.Trouble(o) != nil }) || trouble.Level == Failing && !hookFailure.MatchString(trouble.Why) {
		return named
	}
	found := g.brokenParts(release, partsDepth)
	if len(found) == 0 && release.Get("spec", "kubeConfig") != nil {
		return g.brokenWorkers(release.Manager())
	}
	if len(found) == 0 {
		// Hooks carry no release labels, so only their names tie them to the release.
		for _, job := range release.Cluster.In("Job", cmp.Or(release.Str("spec", "targetNamespace"), release.Namespace)) {
			if strings.HasPrefix(job.Name, release.Name) || strings.Contains(trouble.Why, job.Name) {
				found = append(append(found, job), g.brokenParts(job, 1)...)
			}
		}
	}
	return found
}

var (
	dependencyMention = regexp.MustCompile(`dependency '([^/']+)/([^']+)'`)
	hookFailure       = regexp.MustCompile(`failed (pre|post)-|hooks? failed|[Jj]ob .*failed`)
)

// references follows the conventions by which a spec names other objects:
// somethingRef with a kind and a name, and kindName with a name alone.
func references(o *Object) []*Object {
	var found []*Object
	for _, field := range slices.Concat(o.Items("spec"), o.Items("spec", "bootstrap")) {
		kind, named := strings.CutSuffix(field.Key, "Name")
		switch {
		case strings.HasSuffix(field.Key, "Ref") && field.Key != "claimRef":
			found = append(found, o.Resolve(field))
		case named && kind != "" && kind != "cluster":
			found = append(found, o.Cluster.Get(strings.ToUpper(kind[:1])+kind[1:], o.Namespace, field.Value))
		case field.Key == "endpoints":
			for _, endpoint := range field.Items() {
				if match := serviceHost.FindStringSubmatch(endpoint.Value); match != nil {
					found = append(found, o.Cluster.Get("Service", match[2], match[1]))
				}
			}
		}
	}
	for _, volume := range slices.Concat(o.Items("spec", "volumes"), o.Items("spec", "template", "spec", "volumes")) {
		if name := volume.Str("dataVolume", "name"); name != "" {
			found = append(found, o.Cluster.Get("DataVolume", o.Namespace, name))
		}
	}
	if o.Type == "Package" {
		found = append(found, packageNeeds(o)...)
	}
	return found
}

// packageNeeds lists the Cozystack packages that a Package's status gives as not ready.
func packageNeeds(o *Object) []*Object {
	found := []*Object{o.Cluster.Get("PackageSource", "", o.Name)}
	for _, dependency := range o.Items("status", "dependencies") {
		if other := o.Cluster.Get("Package", "", dependency.Key); other != nil && dependency.Str("ready") != "true" {
			found = append(append(found, other), other.Owned...)
		}
	}
	return found
}

// holdingUp lists what keeps an object from being deleted.
func (g *Graph) holdingUp(o *Object) []*Object {
	found := slices.Concat(g.named(o), g.filter(func(other *Object) bool {
		inside := o.Type == "Namespace" && other.Namespace == o.Name && other.Cluster == o.Cluster || slices.Contains(g.parts(o), other) ||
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
