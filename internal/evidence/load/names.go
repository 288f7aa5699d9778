package load

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var (
	// generatedName matches a name that ends in the five characters which Kubernetes adds, after any hash or number.
	generatedName = lazyregexp.New(`^([a-z][a-z0-9.-]*?)(?:-[bcdfghjklmnpqrstvwxz2-9]{6,10}|-[0-9a-f]{8,10}|-\d+)?-[bcdfghjklmnpqrstvwxz24-9]{5}$`)
	ordinal       = lazyregexp.New(`^([a-z][a-z0-9-]*)-\d{1,3}$`)
	// rotation matches what compression and log rotation add to a file's name.
	rotation = lazyregexp.New(`(?:\.\d+|\.\d{8}-\d{6})?(?:\.(?:gz|zst|xz|bz2))?$`)
	// decorations are the words that collectors put around a name.
	decorations = strings.Fields("log logs pod pods container previous prev current stdout stderr deploy deployment job sts ds daemonset statefulset")
)

func looksGenerated(name string) bool {
	return generatedName.MatchString(name) && strings.ContainsFunc(name[len(name)-5:], func(r rune) bool { return r > '9' }) &&
		!slices.Contains([]string{"https", "pgsql", "dnsmq"}, name[len(name)-5:])
}

// workloadOf returns the name of the workload that a Pod's name suggests, or "".
func workloadOf(pod string) string {
	for _, pattern := range [...]*lazyregexp.Regexp{generatedName, ordinal} {
		if m := pattern.FindStringSubmatch(pod); m != nil {
			return m[1]
		}
	}
	return ""
}

// plainName returns a path as it was before the file was rotated or compressed.
func plainName(name string) string {
	if extension := path.Ext(name); extension == ".log" || extension == ".yaml" {
		return name
	}
	plain := rotation.ReplaceAllString(name, "")
	if path.Ext(plain) == "" && isDigits(strings.TrimPrefix(path.Ext(name), ".")) {
		return name
	}
	return plain
}

func stem(base string) string { return strings.TrimSuffix(base, path.Ext(base)) }

func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

func isNamePart(r rune) bool {
	return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9'
}

// isHardBreak is true of what seldom or never stands inside a name.
func isHardBreak(r rune) bool { return !isNamePart(r) && r != '-' }

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !isNamePart(r) })
}

// mention is a stretch of a text that may be a name.
type mention struct {
	name, before, after string
}

// mentions yields every run of a text's words, the longest first.
func mentions(text string) iter.Seq[mention] {
	const mostWords = 32
	var starts, ends []int
	for i := 0; i < len(text) && len(ends) < mostWords; i++ {
		if !isNamePart(rune(text[i])) {
			continue
		}
		starts = append(starts, i)
		for i < len(text) && isNamePart(rune(text[i])) {
			i++
		}
		ends = append(ends, i)
	}
	return func(yield func(mention) bool) {
		for length := len(starts); length > 0; length-- {
			// A name follows its namespace and its decoration more often than it leads them.
			for first := len(starts) - length; first >= 0; first-- {
				from, to := starts[first], ends[first+length-1]
				if !yield(mention{text[from:to], text[:from], text[to:]}) {
					return
				}
			}
		}
	}
}

// standsAlone reports whether the mention is a whole name, and not part of a longer one. around lists what else may stand beside it.
func (m mention) standsAlone(around ...string) bool {
	isDecoration := func(neighbour string, touches func(string, string) bool) bool {
		return slices.ContainsFunc(slices.Concat(decorations, around), func(word string) bool { return word != "" && touches(neighbour, word) })
	}
	before, joinedBefore := strings.CutSuffix(m.before, "-")
	after, joinedAfter := strings.CutPrefix(m.after, "-")
	dated := len(after) >= 8 && isDigits(after[:8])
	return (!joinedBefore || strings.HasSuffix(before, "-") || isDecoration(before, strings.HasSuffix)) &&
		(!joinedAfter || dated || strings.HasPrefix(after, "-") || isDecoration(after, strings.HasPrefix))
}

// hasWords reports whether a name stands in a text, between breaks.
func hasWords(text, name string) bool {
	return name != "" && strings.Contains("-"+strings.Join(words(text), "-")+"-", "-"+strings.Join(words(name), "-")+"-")
}
