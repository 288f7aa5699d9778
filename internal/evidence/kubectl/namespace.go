package kubectl

import (
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

func namespacePhase(to *lazyyaml.Node, f *field) {
	put(to, f.line, "status.phase", f.value)
	if f.value == terminating {
		markTerminating(to, f.line)
	}
}

// tableFrom parses the table whose first column is named first, up to the next blank line.
func tableFrom(lines []line, first string) table {
	start := slices.IndexFunc(lines, func(l line) bool { return gap.Split(l.trimmed(), 2)[0] == first })
	if start < 0 {
		return table{}
	}
	lines = lines[start:]
	if end := slices.IndexFunc(lines, func(l line) bool { return l.text == "" }); end >= 0 {
		lines = lines[:end]
	}
	return parseTable(lines)
}

func scopes(to *lazyyaml.Node, f *field) {
	pushStrings(to, f.line, "spec.scopes", splitList(f.value)...)
}

func putQuota(to *lazyyaml.Node, at line, resource, used, hard string) {
	addMember(ensure(to, at, "spec.hard", lazyyaml.Map), resource, newString(at, hard))
	addMember(ensure(to, at, "status.hard", lazyyaml.Map), resource, newString(at, hard))
	addMember(ensure(to, at, "status.used", lazyyaml.Map), resource, newString(at, used))
}

func quotaTable(to *lazyyaml.Node, root *field) {
	for _, row := range tableFrom(root.body, "Resource").rows {
		putQuota(to, row.line, row.get("Resource").value, row.get("Used").value, row.get("Hard").value)
	}
}

var usage = lazyregexp.New(`(\S+): ([^/\s]+)/([^,\s]+)`)

func quotaUsage(to *lazyyaml.Node, f *field) {
	for _, m := range usage.FindAllStringSubmatch(f.value, -1) {
		putQuota(to, f.line, m[1], m[2], m[3])
	}
}

func startsQuotas(l line) bool { return l.text == "Resource Quotas" || l.text == "No resource quota." }

// namespaceQuotas reads the ResourceQuotas that a Namespace's description ends with.
func (s *scanner) namespaceQuotas(namespace string, lines []line) {
	end := len(lines)
	for i, l := range slices.Backward(lines) {
		if f := newField(l); f.label == "Name" && l.indent > 0 && l.indent <= 2 && isName(f.value) {
			quota := s.found.add(sighting{kind: kindQuota, name: f.value, place: place{namespace: namespace}, rank: inferred, at: l})
			quotaTable(quota, &field{body: lines[i:end]})
			end = i
		}
	}
}

var limitColumns = map[string]string{
	"Min": "min", "Max": "max", "Default Request": "defaultRequest", "Default Limit": "default", "Max Limit/Request Ratio": "maxLimitRequestRatio",
}

func limitTable(to *lazyyaml.Node, root *field) {
	var limit *lazyyaml.Node
	for _, row := range tableFrom(root.body, "Type").rows {
		if kind := row.get("Type").value; limit == nil || limit.Str("type") != kind {
			limit = push(to, row.line, "spec.limits")
			put(limit, row.line, "type", kind)
		}
		for _, cell := range row.kids {
			if key := limitColumns[cell.label]; key != "" && cell.value != "-" && cell.value != "" {
				addMember(ensure(limit, row.line, key, lazyyaml.Map), row.get("Resource").value, newString(row.line, cell.value))
			}
		}
	}
}

var serviceAccountFields = layout{
	"Image pull secrets": items("imagePullSecrets", "name"),
	"Mountable secrets":  items("secrets", "name"),
}

var bindingFields = layout{
	"Role":     under("roleRef", layout{"Kind": text("kind"), "Name": text("name")}),
	"Subjects": records("subjects", layout{"Kind": text("kind"), "Name": text("name"), "Namespace": text("namespace")}),
}

var bindingColumns = layout{
	"ROLE":            reference("roleRef"),
	"USERS":           subjects("User"),
	"GROUPS":          subjects("Group"),
	"SERVICEACCOUNTS": subjects(kindServiceAccount),
}

func subjects(kind string) setter {
	return func(to *lazyyaml.Node, f *field) {
		for _, name := range splitList(f.value) {
			subject := push(to, f.line, "subjects")
			put(subject, f.line, "kind", kind)
			if namespace, rest, ok := strings.Cut(name, "/"); ok && kind == kindServiceAccount {
				put(subject, f.line, "namespace", namespace)
				name = rest
			}
			put(subject, f.line, "name", name)
		}
	}
}
