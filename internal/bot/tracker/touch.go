package tracker

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/flaketriage/flaketriage/internal/config"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

var (
	wordPattern = regexp.MustCompile(`[A-Z]+[a-z0-9]*|[a-z0-9]+`)
	// commonWords appear in the paths and the names of every project, and so tie no path to a name.
	commonWords = strings.Fields(`
		a add an and api apis app application applications apps assert base bin build chart charts check ci cluster clusters cmd
		common config configs container controller controllers core crd crds create data default deploy deployment dev e2e examples
		extra files for github go hack helm helpers host image images in install integration internal is it job jobs k8s kube latest
		lib library main manager manifests namespace new node of on operator package packages pkg pod pods ready release resources
		run script scripts secret server service set setup should spec src step suite system template templates test tests the to
		tools types up update util utils values web with workflows yaml`)
	// genericKinds are on nearly every chain.
	genericKinds = strings.Fields(`
		Pod ReplicaSet Deployment StatefulSet DaemonSet Job CronJob Service Endpoints EndpointSlice ConfigMap Secret Node Namespace
		PersistentVolumeClaim PersistentVolume HelmRelease HelmChart Kustomization Package Ingress`)
	dependencyFiles = strings.Fields(`
		go.mod go.sum go.work package.json package-lock.json yarn.lock pnpm-lock.yaml Cargo.toml Cargo.lock requirements.txt
		poetry.lock uv.lock Pipfile.lock Gemfile.lock pom.xml Chart.lock modules.txt`)
	documents = []string{".md", ".rst", ".adoc", ".png", ".svg", ".jpg"}
)

// Touches finds a changed path that affects a cause, and the name by which it does. For a defect, a path that can
// break anything is returned with no name.
func Touches(c config.Config, changed []string, cause verdict.Cause, defect bool) (file, name string) {
	names := namesOf(cause)
	for _, mapped := range slices.Sorted(maps.Keys(c.Components)) {
		isMapped := func(name string) bool {
			return config.Patterns{mapped}.Match(name) || within(words(mapped), words(name))
		}
		at := slices.IndexFunc(changed, func(f string) bool { return matchesAny(c.Components[mapped], f) })
		if at >= 0 && slices.ContainsFunc(append(names, cause.Rule), isMapped) {
			return changed[at], mapped
		}
	}
	code := withoutDocuments(changed)
	if file := quotedIn(cause.Evidence, code); file != "" {
		return file, path.Base(file)
	}
	for _, name := range names {
		if at := slices.IndexFunc(code, func(f string) bool { return pathNames(f, name) }); at >= 0 {
			return code[at], name
		}
	}
	for _, file := range changed {
		if defect && (slices.Contains(dependencyFiles, path.Base(file)) || matchesAny(c.SharedPaths, file)) {
			return file, ""
		}
	}
	return "", ""
}

// ChangedSource returns the changed file that is one of some tests' sources, or "".
func ChangedSource(changed, sources []string) string {
	for _, file := range changed {
		if slices.ContainsFunc(sources, func(source string) bool { return samePath(source, file) }) {
			return file
		}
	}
	return ""
}

// samePath compares a path as a test's output spells it, which may be absolute or a bare name, with one in the repository.
func samePath(printed, inRepository string) bool {
	printed, inRepository = "/"+path.Clean(strings.ReplaceAll(printed, `\`, "/")), "/"+inRepository
	return strings.HasSuffix(printed, inRepository) || strings.HasSuffix(inRepository, printed)
}

func withoutDocuments(files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(f string) bool { return slices.Contains(documents, path.Ext(f)) })
}

func withoutExtension(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// namesOf lists what is on a cause's chain, from the root up, and then its tests.
func namesOf(cause verdict.Cause) []string {
	names := slices.Clone(cause.Components)
	var objects []verdict.Object
	if cause.Subject != nil {
		objects = append(objects, *cause.Subject)
	}
	for _, link := range slices.Backward(cause.Chain) {
		objects = append(objects, link.Object)
	}
	for _, o := range objects {
		names = append(names, o.Name)
		if !slices.Contains(genericKinds, o.Kind) {
			names = append(names, o.Kind)
		}
	}
	for _, image := range cause.Images {
		name, _, _ := strings.Cut(path.Base(image), ":")
		names = append(names, strings.TrimSuffix(name, "@sha256"))
	}
	return slices.Clip(append(names, cause.Tests...))
}

// quotedIn returns the changed file that the evidence itself names, as a chart's or a compiler's error does.
func quotedIn(evidence []verdict.Evidence, changed []string) string {
	for _, file := range changed {
		parts := strings.Split(file, "/")
		tail := strings.Join(parts[max(len(parts)-3, 0):], "/")
		if len(parts) > 1 && slices.ContainsFunc(evidence, func(e verdict.Evidence) bool { return strings.Contains(e.Text, tail) }) {
			return file
		}
	}
	return ""
}

// pathNames reports whether a folder or the file of a path is called as part of a name is, or the other way round.
func pathNames(file, name string) bool {
	want := words(name)
	for part := range strings.SplitSeq(withoutExtension(file), "/") {
		have := words(part)
		// "kube-ovn" and "kubeovn" are one name, and so are "MachineSet" and "machineset".
		joined := strings.ToLower(strings.Join(wordPattern.FindAllString(name, -1), ""))
		if within(have, want) || within(want, have) || slices.Contains(have, joined) ||
			slices.Contains(want, strings.ToLower(strings.Join(wordPattern.FindAllString(part, -1), ""))) {
			return true
		}
	}
	return false
}

// words splits a name at punctuation and capitals, and drops what tells nothing.
func words(name string) []string {
	var kept []string
	for _, word := range wordPattern.FindAllString(name, -1) {
		word = strings.ToLower(word)
		if len(word) > 1 && !slices.Contains(commonWords, word) && strings.Trim(word, "v0123456789") != "" {
			kept = append(kept, word)
		}
	}
	return kept
}

// within reports whether some words stand together among others.
func within(some, all []string) bool {
	return len(some) > 0 && strings.Contains(" "+strings.Join(all, " ")+" ", " "+strings.Join(some, " ")+" ")
}

// matchesAny takes a pattern that names a folder to match all that is in it.
func matchesAny(globs []string, file string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
	})
}
