// Package normalize removes from names and messages whatever differs from one run to the next.
// Fingerprints are made of its results, so a change here changes stored data.
package normalize

import (
	"net"
	"regexp"
	"strconv"
	"strings"
)

var (
	uuid = regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}`)
	// generated matches a part of a name made by Kubernetes (no vowels), by a hash, or by counting.
	generated = regexp.MustCompile(`^([bcdfghjklmnpqrstvwxz2456789]{5,10}|[0-9a-f]{7,}|[0-9]+)$`)
	// random matches the six characters that test frameworks append, where digits give them away.
	random = regexp.MustCompile(`^[a-z0-9]{6}$`)
	// counted matches a word with a number after it, such as a node's name.
	counted = regexp.MustCompile(`^([a-z]{2,})[0-9]+$`)
)

// Name drops the generated parts of an object's name: "web-6d9f7c5b4-x2k4q" becomes "web".
func Name(name string) string {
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

// Host is Name for a node or a machine, whose number says nothing either.
func Host(name string) string {
	parts := strings.Split(Name(name), "-")
	for i, part := range parts {
		parts[i] = counted.ReplaceAllString(part, "$1")
	}
	return strings.Join(parts, "-")
}

// Image drops an image's tag and digest.
func Image(reference string) string {
	reference, _, _ = strings.Cut(reference, "@")
	if colon := strings.LastIndexByte(reference, ':'); colon > strings.LastIndexByte(reference, '/') {
		return reference[:colon]
	}
	return reference
}

// Registry returns the host that an image is pulled from.
func Registry(reference string) string {
	if host, _, found := strings.Cut(reference, "/"); found && strings.ContainsAny(host, ".:") {
		if host, _, _ = strings.Cut(host, ":"); net.ParseIP(host) != nil {
			return "an address"
		}
		return host
	}
	return "docker.io"
}

var calendar = regexp.MustCompile(`^(Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|UTC)$`)

// Message keeps the first plain words of a message, and so drops its names, addresses, numbers and times.
func Message(message string) string {
	const most = 16
	var words []string
	for _, field := range strings.Fields(message) {
		word := strings.Trim(field, `"'.,:;()[]{}!?\`+"`")
		plain := word != "" && !strings.ContainsFunc(word, func(r rune) bool { return (r|0x20) < 'a' || (r|0x20) > 'z' })
		if plain && !calendar.MatchString(word) && len(words) < most {
			words = append(words, strings.ToLower(word))
		}
	}
	return strings.Join(words, " ")
}

var units = map[string]float64{"": 1, "m": 1e-3, "k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12, "Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30, "Ti": 1 << 40}

// Quantity returns the value of a number or a Kubernetes quantity, and 0 for any other text.
func Quantity(text string) float64 {
	digits := strings.TrimRight(text, "mkKMGTi")
	number, _ := strconv.ParseFloat(digits, 64)
	return number * units[text[len(digits):]]
}
