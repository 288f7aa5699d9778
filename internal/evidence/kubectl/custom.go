package kubectl

import (
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// The generic describer prints any object as an outline, with its keys spelt as words and no mark
// between the items of a list.

var (
	// listKeys name lists, which look like maps when they have a single item.
	listKeys = strings.Fields(`conditions ownerReferences finalizers dependsOn history addresses containers initContainers
		ports volumes volumeMounts tolerations taints env envFrom matchExpressions valuesFrom webhooks rules versions subjects
		interfaces networks disks entries listeners parentRefs backendRefs dataVolumeTemplates volumeStatus readinessGates`)
	literal = lazyregexp.New(`^(true|false|-?(0|[1-9]\d*))$`)
)

func customFields(to *lazyyaml.Node, root *field) {
	var members []*field
	for _, f := range root.kids {
		if f.label != "" && f.label != "Name" && f.label != "Namespace" && commonFields[f.label] == nil {
			members = append(members, f)
		}
	}
	merge([]*lazyyaml.Node{to, customMap(root.line, members)})
}

func customMap(at line, members []*field) *lazyyaml.Node {
	node := newMap(at)
	for _, f := range members {
		if key := camelCase(f.label); f.label != "" && f.value != "<nil>" && key != "managedFields" {
			addMember(node, key, customValue(key, f))
		}
	}
	return node
}

func customValue(key string, f *field) *lazyyaml.Node {
	if f.value != "" {
		return customScalar(f.line, f.prose())
	}
	node := locate(&lazyyaml.Node{Kind: lazyyaml.List}, f.line)
	if slices.ContainsFunc(f.kids, func(kid *field) bool { return !paddedLabel.MatchString(kid.text) && !strings.Contains(kid.text, ":  ") }) {
		for _, kid := range f.kids {
			addMember(node, "", customScalar(kid.line, kid.trimmed()))
		}
		return node
	}
	if !slices.Contains(listKeys, key) && !hasRepeats(f.labels()) {
		return customMap(f.line, f.kids)
	}
	// Keys are printed in order, so an item ends where the order starts again.
	start := 0
	for i, kid := range f.kids {
		if i+1 == len(f.kids) || camelCase(f.kids[i+1].label) <= camelCase(kid.label) {
			members := f.kids[start : i+1]
			addMember(node, "", customMap(tellingLine(members), members))
			start = i + 1
		}
	}
	return node
}

func customScalar(at line, value string) *lazyyaml.Node {
	node := newString(at, value)
	if literal.MatchString(value) {
		node.Kind = lazyyaml.Literal
	}
	return node
}

func hasRepeats(labels []string) bool {
	slices.Sort(labels)
	return len(slices.Compact(labels)) < len(labels)
}

// tellingLine picks the line to quote for a group of fields.
func tellingLine(members []*field) line {
	for _, label := range []string{"Message", "Reason", "Status", "Name"} {
		if i := slices.IndexFunc(members, func(f *field) bool { return f.label == label && f.value != "" }); i >= 0 {
			return members[i].line
		}
	}
	return members[0].line
}

// camelCase turns "Provider ID" back into "providerID". kubectl leaves alone any key that has more
// than letters and hyphens in it.
func camelCase(label string) string {
	if strings.ContainsAny(label, "./_:0123456789") {
		return label
	}
	words := strings.Fields(label)
	for i, word := range words {
		if i == 0 || words[i-1] == "-" {
			words[i] = strings.ToLower(word)
		}
	}
	return strings.Join(words, "")
}
