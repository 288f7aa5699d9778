package testlog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/kinds"
)

// refPattern finds objects in a message, by the groups kind, ns and name.
type refPattern struct {
	*regexp.Regexp
	// kind is the kind where the text has none.
	kind string
	// prose is set where any word could stand in the kind's place, so that only known kinds count.
	prose bool
}

// pattern compiles a pattern in which NAME stands for an object's name and OBJECT for "[namespace/]name".
func pattern(text string) *regexp.Regexp {
	const name = `[a-z0-9](?:[-a-z0-9.:]*[a-z0-9])?`
	return regexp.MustCompile(strings.NewReplacer(
		"OBJECT", `(?:(?P<ns>[a-z0-9][-a-z0-9]*)/)?(?P<name>`+name+`)`, "NAME", name,
	).Replace(text))
}

var refPatterns = []refPattern{
	// Chainsaw's rows, and the headings of its diffs.
	{Regexp: pattern(`(?:^|[ /])v\d\w*/(?P<kind>[A-Z]\w*) @ (?:(?P<ns>[a-z0-9][-a-z0-9]*)/)?(?:(?P<name>NAME)|\*)?$`)},
	{Regexp: pattern(`^(?:\S+/)?v\d\w*/(?P<kind>[A-Z]\w*)/OBJECT(?:$| - )`)},
	// kuttl.
	{Regexp: pattern(`(?:resource|---) (?P<kind>[A-Z]\w*):(?P<ns>[-a-z0-9]*)/(?P<name>NAME)?`)},
	// kubectl and the API server.
	{Regexp: pattern(`timed out waiting for the condition on (?P<kind>[a-z][\w.-]*)/(?P<name>NAME)`)},
	{Regexp: pattern(`\b(?P<kind>deployment|daemon set|statefulset) "(?P<name>NAME)" (?:rollout to finish|exceeded its progress deadline)`)},
	{Regexp: pattern(`(?:^|: )(?P<kind>[A-Za-z][\w.-]*) "(?P<name>NAME)" not found`), prose: true},
	// Helm and Flux.
	{Regexp: pattern(`[\[ ](?P<kind>[A-Z]\w*)/OBJECT status: `)},
	// Cozystack.
	{Regexp: pattern(`Non-ready (?P<kind>[A-Z]\w*): OBJECT`)},
	{Regexp: pattern(`node-join failed|fewer than \d+ tenant nodes Ready`), kind: "MachineDeployment"},
	// Cluster API, the Kubernetes e2e framework, and tests that write as they do.
	{Regexp: pattern(`(?:^|[ (])(?P<kind>[A-Za-z]+) "?(?P<ns>[a-z0-9][-a-z0-9]*)/(?P<name>NAME)`), prose: true},
	{Regexp: pattern(`(?i:waiting for (?:the )?(?P<kind>[a-z]+)) "(?P<name>NAME)"(?: in namespace "?(?P<ns>NAME))?`), prose: true},
	{Regexp: pattern(`(?i:control ?plane (?:machines?|nodes?)\b.*\b(?:exist|ready|created|provisioned)|No Control Plane machines came into existence)`), kind: "Machine"},
}

func refsInLines(lines []Line) []Ref {
	var refs []Ref
	for _, line := range lines {
		refs = addRefs(refs, refsInText(line.Text)...)
	}
	return refs
}

// refsInText returns the objects that a message names.
func refsInText(text string) []Ref {
	if text == "" {
		return nil
	}
	text = clip(strings.TrimSpace(text))
	var refs []Ref
	for _, p := range refPatterns {
		for _, match := range p.FindAllStringSubmatch(text, maxRefs) {
			if ref, ok := p.ref(match); ok {
				refs = addRefs(refs, ref)
			}
		}
	}
	return refs
}

func (p refPattern) ref(match []string) (Ref, bool) {
	if p.kind != "" {
		return Ref{Kind: p.kind}, true
	}
	group := func(name string) string {
		if i := p.SubexpIndex(name); i >= 0 {
			return strings.Clone(match[i])
		}
		return ""
	}
	written := strings.ReplaceAll(group("kind"), " ", "")
	kind, known := kinds.Guess(written), kinds.Lookup(written).Kind != ""
	// In prose "no" is not short for Node, and an API group vouches for any kind.
	isKind := known && (len(written) >= len(kind) || written == strings.ToUpper(written)) || strings.Contains(written, ".")
	return Ref{Kind: kind, Namespace: group("ns"), Name: group("name")}, !p.prose || isKind
}

// addRefs appends refs to list. Of two that may be the same object it keeps the one that says more.
func addRefs(list []Ref, refs ...Ref) []Ref {
	for _, ref := range refs {
		if slices.ContainsFunc(list, ref.covers) {
			continue
		}
		if at := slices.IndexFunc(list, func(r Ref) bool { return r.covers(ref) }); at >= 0 {
			list[at] = ref
		} else if len(list) < maxRefs {
			list = append(list, ref)
		}
	}
	return list
}

// covers reports whether other is r, or r with what it lacks filled in.
func (r Ref) covers(other Ref) bool {
	return r.Kind == other.Kind && (r.Namespace == "" || r.Namespace == other.Namespace) && (r.Name == "" || r.Name == other.Name)
}

var namespaceNotice = regexp.MustCompile(`(?:(?:Creating|Created|Destroying|Deleting|Using) (?:test )?namespace:? "?([a-z0-9][-a-z0-9]*)(?:"|\.*$| +[-@(] ?)|^\s*namespace/([-a-z0-9]+) created)`)

// noteNamespace takes the namespace from a line that says the test made or removed one.
func (t *Test) noteNamespace(text string) {
	if strings.Contains(text, "namespace") {
		if match := namespaceNotice.FindStringSubmatch(text); match != nil {
			t.addNamespace(match[1] + match[2])
		}
	}
}

// noteObject takes the namespace of an object that the test worked on.
func (t *Test) noteObject(ref Ref) {
	if ref.Kind == "Namespace" {
		t.addNamespace(ref.Name)
	}
	t.addNamespace(ref.Namespace)
}

// noteCommand takes the namespaces of the objects that a command waits for or reads.
func (t *Test) noteCommand(command string) {
	for _, ref := range refsInCommand(command) {
		t.addNamespace(ref.Namespace)
	}
}

func (t *Test) addNamespace(name string) {
	if name != "" {
		t.Namespaces = appendNew(t.Namespaces, maxNamespaces, clip(name))
	}
}
