package testlog

import (
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/kinds"
	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// refPattern finds objects in a message, by the groups kind, ns and name.
type refPattern struct {
	*lazyregexp.Regexp
	// hint is in every text that matches, and spares the others the pattern.
	hint string
	// kind is the kind where the text has none.
	kind string
	// prose is set where any word could stand in the kind's place, so that only known kinds count.
	prose bool
}

// exact compiles a pattern in which NAME stands for an object's name and OBJECT for "[namespace/]name".
func exact(hint, text string) refPattern {
	const name = `[a-z0-9](?:[-a-z0-9.:]*[a-z0-9])?`
	spelled := strings.NewReplacer("OBJECT", `(?:(?P<ns>[a-z0-9][-a-z0-9]*)/)?(?P<name>`+name+`)`, "NAME", name).Replace(text)
	return refPattern{Regexp: lazyregexp.New(spelled), hint: hint}
}

func inProse(hint, text string) refPattern {
	p := exact(hint, text)
	p.prose = true
	return p
}

func (p refPattern) of(kind string) refPattern {
	p.kind = kind
	return p
}

var refPatterns = []refPattern{
	// Chainsaw's rows, and the headings of its diffs.
	exact(" @", `(?:^|[ /])v\d\w*/(?P<kind>[A-Z]\w*) @ (?:(?P<ns>[a-z0-9][-a-z0-9]*)/)?(?:(?P<name>NAME)|\*)?$`),
	exact("/", `^(?:\S+/)?v\d\w*/(?P<kind>[A-Z]\w*)/OBJECT(?:$| - )`),
	// kuttl.
	exact("/", `^(?:resource |--- )?(?P<kind>[A-Z]\w*):(?P<ns>[-a-z0-9]*)/(?P<name>NAME)?`),
	// kubectl and the API server.
	exact("condition on ", `timed out waiting for the condition on (?P<kind>[a-z][\w.-]*)/(?P<name>NAME)`),
	exact(`" `, `\b(?P<kind>deployment|daemon set|statefulset) "(?P<name>NAME)" (?:rollout to finish|exceeded its progress deadline)`),
	inProse(`"`, `(?:^|: |"|The |fulfilled on )(?P<kind>[A-Za-z][\w.-]*) "(?P<name>NAME)"`+
		`(?: not found| is forbidden| is invalid| already exists|: the object| (?:is|was|did) not )`),
	exact(" (", `\((?:get|put|post|patch|delete) (?P<kind>[a-z][\w.-]*) (?P<name>NAME)\)`),
	exact("/namespaces/", `/v\d\w*/namespaces/(?P<ns>[-a-z0-9]+)/(?P<kind>[a-z]+)(?:/(?P<name>NAME))?`),
	// Helm and Flux.
	exact("status: ", `[\[ ](?P<kind>[A-Z]\w*)/OBJECT (?:status: |not ready)`),
	exact(" failed", `\b(?P<kind>job|pod) (?P<name>NAME) failed(?:$|: )`),
	exact("not ready, ", `resource not ready, name: (?P<name>NAME), kind: (?P<kind>\w+)`),
	// Cozystack.
	exact("Non-ready ", `Non-ready (?P<kind>[A-Z]\w*): OBJECT`),
	exact("node", `node-join failed|fewer than \d+ tenant nodes Ready`).of("MachineDeployment"),
	// Cluster API, the Kubernetes e2e framework, and tests that write as they do.
	inProse("/", `(?:^|[ (])(?P<kind>[A-Za-z]+) "?(?P<ns>[a-z0-9][-a-z0-9]*)/(?P<name>NAME)`),
	inProse(" in ", `\b(?P<kind>[A-Za-z]+):? ["']?(?P<name>NAME)["']? in (?:the )?(?:namespace|ns):? ["']?(?P<ns>[-a-z0-9]+)`),
	inProse(` "`, `(?i:(?:for|creat\w+|delet\w+|updat\w+|get\w*) (?:the )?(?P<kind>[a-z]+)) "(?P<name>NAME)"`),
	inProse(" to ", `(?i:for (?:the )?(?P<kind>[a-z]+)) '?(?P<name>NAME)'? to (?:be|become|reach|have|complete|enter|finish|start|exist|`+
		`appear)\b`),
	exact("lane ", `(?i:control ?plane (?:machines?|nodes?)\b.*\b(?:exist|ready|created|provisioned)|`+
		`No Control Plane machines came into)`).of("Machine"),
}

var camelCase = lazyregexp.New(`^(?:[A-Z]+[a-z]+){2,}$`)

// notNames are the words that follow a kind in prose, where a name could stand.
var notNames = strings.Fields(`is are was exists created deleted found running ready status state count
	deletion creation pods or and logs events`)

// refsInText returns the objects that a message names.
func refsInText(text string) []Ref {
	if text == "" {
		return nil
	}
	text = strings.ReplaceAll(clip(strings.TrimSpace(text)), `\"`, `"`)
	var refs []Ref
	for _, p := range refPatterns {
		if !strings.Contains(text, p.hint) {
			continue
		}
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
	kind, info := kinds.Guess(written), kinds.Lookup(written)
	// 'Creating cluster "kind"' is about no object, whereas a name in CamelCase can only be a kind.
	known := info.Kind != "" && (!info.Vague || written == kind || group("ns") != "") || camelCase.MatchString(written)
	// In prose "no" is not short for Node, and an API group vouches for any kind.
	isKind := known && (len(written) >= len(kind) || written == strings.ToUpper(written)) || strings.Contains(written, ".")
	isWord := p.prose && slices.Contains(notNames, group("name"))
	return newRef(written, group("ns"), group("name")), !p.prose || isKind && !isWord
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
