package kubectl

import (
	"strconv"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// setter writes one field of a description, or one cell of a row, into an object.
type setter func(to *lazyyaml.Node, f *field)

// layout gives the setter for each label or column that matters.
type layout map[string]setter

func (l layout) apply(to *lazyyaml.Node, parent *field) {
	for _, f := range parent.kids {
		if set := l[f.label]; set != nil {
			set(to, f)
		}
	}
}

// under applies a layout to the map at path.
func under(path string, l layout) setter {
	return func(to *lazyyaml.Node, f *field) {
		if len(f.kids) > 0 {
			l.apply(ensure(to, f.line, path, lazyyaml.Map), f)
		}
	}
}

func each(setters ...setter) setter {
	return func(to *lazyyaml.Node, f *field) {
		for _, set := range setters {
			set(to, f)
		}
	}
}

func text(path string) setter {
	return func(to *lazyyaml.Node, f *field) { put(to, f.line, path, f.value) }
}

// prose is for a value that may run over several lines.
func prose(path string) setter {
	return func(to *lazyyaml.Node, f *field) { put(to, f.line, path, f.prose()) }
}

func numberOrName(path string) setter {
	return func(to *lazyyaml.Node, f *field) { putNumberOrName(to, f.line, path, f.value) }
}

var digits = lazyregexp.New(`\d+`)

// numbers takes the numbers of a value such as "3 desired | 2 total" in turn. An empty path skips one.
func numbers(paths ...string) setter {
	return func(to *lazyyaml.Node, f *field) {
		for i, number := range digits.FindAllString(f.value, len(paths)) {
			if paths[i] != "" {
				putNumber(to, f.line, paths[i], number)
			}
		}
	}
}

func flag(path string) setter {
	return func(to *lazyyaml.Node, f *field) {
		if value, err := strconv.ParseBool(f.value); err == nil {
			putBool(to, f.line, path, value)
		}
	}
}

// flagIfSet is for a flag that kubectl prints as false when the API has none.
func flagIfSet(path string) setter {
	return func(to *lazyyaml.Node, f *field) {
		if strings.HasSuffix(f.value, "true") {
			putBool(to, f.line, path, true)
		}
	}
}

var timeLayouts = []string{time.RFC1123Z, time.RFC3339, "2006-01-02 15:04:05 -0700 MST", "2006-01-02 15:04:05 -0700 -0700", "2006-01-02 15:04:05 -0700 -07"}

func timestamp(path string) setter {
	return func(to *lazyyaml.Node, f *field) {
		for _, form := range timeLayouts {
			if at, err := time.Parse(form, f.value); err == nil && at.Year() > 1 {
				put(to, f.line, path, at.UTC().Format(time.RFC3339))
				return
			}
		}
	}
}

var (
	wholeAge    = lazyregexp.New(`^(\d{1,6}[ydhms]){1,5}$`)
	agePart     = lazyregexp.New(`(\d+)(.)`)
	unitSeconds = map[string]int{"y": 365 * 86400, "d": 86400, "h": 3600, "m": 60, "s": 1}
)

func putAge(to *lazyyaml.Node, at line, path, value string) {
	if !wholeAge.MatchString(value) {
		return
	}
	seconds := 0
	for _, part := range agePart.FindAllStringSubmatch(value, -1) {
		count, _ := strconv.Atoi(part[1])
		seconds += count * unitSeconds[part[2]]
	}
	putInt(to, at, path, seconds)
}

func age(path string) setter {
	return func(to *lazyyaml.Node, f *field) { putAge(to, f.line, path, f.value) }
}

// splitList splits "a,b", "a, b" and "[a b]", leaving out the " + 3 more..." of a shortened list.
func splitList(value string) []string {
	value, _, _ = strings.Cut(value, " + ")
	if absent(value) {
		return nil
	}
	if strings.HasPrefix(value, "[") && strings.HasSuffix(value, "]") {
		value = value[1 : len(value)-1]
	}
	return strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' })
}

func list(path string) setter {
	return func(to *lazyyaml.Node, f *field) {
		for _, entry := range f.entries() {
			pushStrings(to, entry.line, path, splitList(entry.value)...)
		}
	}
}

// pairs reads "key=value" entries, one on a line or separated by commas.
func pairs(path string) setter {
	return func(to *lazyyaml.Node, f *field) {
		for _, entry := range f.entries() {
			for pair := range strings.SplitSeq(entry.value, ",") {
				if key, value, ok := strings.Cut(pair, "="); ok {
					addMember(ensure(to, f.line, path, lazyyaml.Map), key, newString(entry.line, value))
				}
			}
		}
	}
}

// quantities reads a section of "resource: amount" lines.
func quantities(path string) setter {
	return func(to *lazyyaml.Node, f *field) {
		for _, kid := range f.kids {
			if kid.label != "" {
				addMember(ensure(to, f.line, path, lazyyaml.Map), kid.label, newString(kid.line, kid.value))
			}
		}
	}
}

// records reads the table in a section into the list at path.
func records(path string, columns layout) setter {
	return func(to *lazyyaml.Node, f *field) {
		for _, row := range parseTable(f.body).rows {
			columns.apply(push(to, row.line, path), row)
		}
	}
}

// reference reads "Kind/name".
func reference(path string) setter {
	return func(to *lazyyaml.Node, f *field) {
		if kind, name, ok := strings.Cut(f.value, "/"); ok {
			put(to, f.line, path+".kind", kind)
			put(to, f.line, path+".name", name)
		}
	}
}

// phase reads a status that kubectl replaces with "Terminating" once deletion has begun.
func phase(to *lazyyaml.Node, f *field) {
	if strings.HasPrefix(f.value, "Terminating") {
		markTerminating(to, f.line)
	} else {
		put(to, f.line, "status.phase", f.value)
	}
}

var (
	requirement = lazyregexp.New(`(!?)([\w./-]+)(?:(!=|==?)([\w.-]*)| (in|notin) \(([^)]*)\))?`)
	operators   = map[string]string{"in": "In", "notin": "NotIn", "!=": "NotIn", "!": "DoesNotExist", "": "Exists"}
)

// selector reads a label selector. "<none>" is the empty selector.
func selector(path string) setter {
	return func(to *lazyyaml.Node, f *field) {
		if f.value == "" || f.value == "<unset>" || strings.HasPrefix(f.value, "Failed to") {
			return
		}
		node := ensure(to, f.line, path, lazyyaml.Map)
		if strings.HasPrefix(f.value, "<") {
			return
		}
		for _, m := range requirement.FindAllStringSubmatch(f.value, -1) {
			if strings.HasPrefix(m[3], "=") {
				addMember(ensure(node, f.line, "matchLabels", lazyyaml.Map), m[2], newString(f.line, m[4]))
				continue
			}
			expression := push(node, f.line, "matchExpressions")
			put(expression, f.line, "key", m[2])
			put(expression, f.line, "operator", operators[m[1]+m[3]+m[5]])
			pushStrings(expression, f.line, "values", splitList(m[4]+m[6])...)
		}
	}
}

// items makes a map of each word in a list, with the word under key.
func items(path, key string) setter {
	return func(to *lazyyaml.Node, f *field) {
		for _, entry := range f.entries() {
			for _, word := range splitList(strings.TrimSuffix(entry.value, " (not found)")) {
				put(push(to, entry.line, path), entry.line, key, word)
			}
		}
	}
}
