package recorder

import (
	"cmp"
	"encoding/base64"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/flaketriage/flaketriage/internal/redact"
)

const (
	// Shorter values would match ordinary text, and longer ones are files, which nobody prints on one line.
	shortestSecret, longestSecret = 8, 2048
	maxSecrets                    = 20_000
	// maxRemembered bounds the bytes of fields whose redaction is remembered. Most of an object repeats in its next state.
	maxRemembered = 4 << 20
)

var (
	// publicKey matches the keys under which a Secret holds what explains a failure and gives no access.
	publicKey = regexp.MustCompile(`(?i)(?:name|namespace|user|host|hosts|port|address|endpoint|server|database|bucket|region|` +
		`type|provider|version|description|expiration|groups|token-id)$`)
	// plainValue matches a word such as "postgres", or a path, whose masking would ruin every line that has it.
	plainValue = regexp.MustCompile(`^(?:[A-Za-z][a-z]{0,11}|/[\w./-]*)$`)
)

// secrets masks what package redact knows by its shape, and the values that the recorder knows to be secret.
type secrets struct {
	mu     sync.Mutex
	values map[string]bool
	// names holds the names of objects. A Secret that repeats one does not make it secret.
	names map[string]bool
	// replacer is nil when it has to be built again.
	replacer *strings.Replacer

	fields     map[[2]string]string
	fieldBytes int
}

func newSecrets() *secrets {
	return &secrets{values: map[string]bool{}, names: map[string]bool{}, fields: map[[2]string]string{}}
}

// learn has a value masked from now on.
func (s *secrets) learn(value string) {
	value = strings.TrimSpace(value)
	if len(value) < shortestSecret || len(value) > longestSecret || plainValue.MatchString(value) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.values[value] && !s.names[value] && len(s.values) < maxSecrets {
		s.values[value], s.replacer = true, nil
	}
}

func (s *secrets) learnEnvironment(environment []string) {
	for _, pair := range environment {
		name, value, _ := strings.Cut(pair, "=")
		if name != "PWD" && name != "OLDPWD" && isSecretField(name, value) {
			s.learn(value)
		}
	}
}

// learnData takes the values of a Secret.
func (s *secrets) learnData(secret map[string]any) {
	data, _ := secret["data"].(map[string]any)
	for key, encoded := range data {
		text, _ := encoded.(string)
		if len(text) > 2*longestSecret || publicKey.MatchString(key) {
			continue
		}
		if value, err := base64.StdEncoding.DecodeString(text); err == nil {
			s.learn(string(value))
		}
	}
}

// allowName takes the name of an object.
func (s *secrets) allowName(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.names) < maxSecrets {
		s.names[name] = true
	}
	if s.values[name] {
		delete(s.values, name)
		s.replacer = nil
	}
}

// known masks the values that were learnt.
func (s *secrets) known(text string) string {
	if len(text) < shortestSecret {
		return text
	}
	s.mu.Lock()
	if len(s.values) == 0 {
		s.mu.Unlock()
		return text
	}
	if s.replacer == nil {
		var pairs []string
		// The longest goes first, as one value may begin with another.
		for _, value := range slices.SortedFunc(maps.Keys(s.values), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
			pairs = append(pairs, value, redact.Mask)
		}
		s.replacer = strings.NewReplacer(pairs...)
	}
	replacer := s.replacer
	s.mu.Unlock()
	return replacer.Replace(text)
}

// text masks the secrets in free text.
func (s *secrets) text(text string) string { return redact.Text(s.known(text)) }

// field masks the secrets in the value of a named field.
func (s *secrets) field(name, value string) string {
	value = s.known(value)
	masked := s.remembered([2]string{"", value}, func() string { return redact.Text(value) })
	if masked != value || !s.mayHoldSecret(name) {
		return masked
	}
	return s.underName(name, value)
}

// mayHoldSecret spares the values of most names a second look.
func (s *secrets) mayHoldSecret(name string) bool {
	const generated = "q7Xk2Vw9Lm4Z"
	return name != "" && s.underName(name, generated) != generated
}

func (s *secrets) underName(name, value string) string {
	return s.remembered([2]string{name, value}, func() string {
		if isSecretField(name, value) {
			return redact.Mask
		}
		return value
	})
}

// remembered returns what mask gave for a name and a value before, or else calls it.
func (s *secrets) remembered(key [2]string, mask func() string) string {
	s.mu.Lock()
	masked, found := s.fields[key]
	s.mu.Unlock()
	if found {
		return masked
	}
	masked = mask()
	s.mu.Lock()
	defer s.mu.Unlock()
	const entrySize = 64
	if s.fieldBytes += entrySize + len(key[0]) + len(key[1]); s.fieldBytes > maxRemembered {
		clear(s.fields)
		s.fieldBytes = 0
	}
	s.fields[key] = masked
	return masked
}

// isSecretField reports whether redaction hides this value under this name.
func isSecretField(name, value string) bool {
	const enough = 200
	value = value[:min(len(value), enough)]
	pair := strconv.Quote(name) + ": " + strconv.Quote(value)
	return !strings.Contains(redact.Text(pair), strconv.Quote(value))
}
