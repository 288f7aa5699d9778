package kinds

import (
	"regexp"
	"strings"
)

var (
	uuid = regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}`)
	// generated matches a part of a name made by Kubernetes (no vowels), by a hash, or by counting.
	generated = regexp.MustCompile(`^([bcdfghjklmnpqrstvwxz2456789]{5,10}|[0-9a-f]{7,}|[0-9]+)$`)
	// random matches the six characters that test frameworks append, where digits give them away.
	random = regexp.MustCompile(`^[a-z0-9]{6}$`)
)

// BaseName drops the generated parts of an object's name: "web-6d9f7c5b4-x2k4q" becomes "web".
// Fingerprints are made of its results, so a change here changes stored data.
func BaseName(name string) string {
	var parts []string
	for i, part := range strings.Split(uuid.ReplaceAllString(name, ""), "-") {
		switch {
		case part == "":
		case i > 0 && (generated.MatchString(part) || random.MatchString(part) && strings.ContainsAny(part, "0123456789")):
		default:
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "-")
}
