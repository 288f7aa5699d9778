package graph

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/evidence"
)

// customNeeds lists what an object needs whose kind has no code of its own here.
func (g *Graph) customNeeds(o *Object) []*Object {
	if o.Type == "HelmRelease" {
		return g.releaseNeeds(o)
	}
	return slices.Concat(g.named(o), g.brokenParts(o, partsDepth), references(o), g.clusterAPINeeds(o))
}

// fallbackNeeds lists what may hold up an object whose declared needs are all met.
func (g *Graph) fallbackNeeds(o *Object) []*Object {
	var found []*Object
	if manager := o.Manager(); manager != nil && len(o.Owned) == 0 && strings.HasSuffix(o.Group, "cluster.x-k8s.io") {
		for _, job := range o.Cluster.In("Job", o.Namespace) {
			if strings.HasPrefix(job.Name, manager.Name+"-") {
				found = append(append(found, job), g.brokenParts(job, 1)...)
			}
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
	if slices.ContainsFunc(named, func(o *Object) bool { return g.Trouble(o) != nil }) || trouble.Level == health.Failing && !hookFailure.MatchString(trouble.Why) {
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

// clustersOf lists the clusters that an object's messages can speak of.
func (g *Graph) clustersOf(o *Object) []*evidence.Cluster {
	workload := g.Snapshot.Workload(o.Manager())
	switch {
	case workload != nil && o.Get("spec", "kubeConfig") != nil:
		return []*evidence.Cluster{workload}
	case workload != nil && strings.HasSuffix(o.Group, "cluster.x-k8s.io"):
		return []*evidence.Cluster{o.Cluster, workload}
	}
	return []*evidence.Cluster{o.Cluster}
}
