package recorder

import (
	"encoding/base64"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/flaketriage/flaketriage/internal/redact"
)

const (
	// Shorter values would match ordinary text, and longer ones are files, which nobody prints on one line.
	shortestSecret, longestSecret = 8, 2048
	maxSecrets                    = 20_000
	// maxRemembered bounds the bytes of fields whose redaction is remembered. Most of an object repeats in its next state.
	maxRemembered = 6 << 20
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
	values knownValues
	// names holds the names of objects. A Secret that repeats one does not make it secret.
	names map[string]bool

	fields     map[[2]string]string
	fieldBytes int
}

func newSecrets() *secrets {
	return &secrets{values: knownValues{byStart: map[string][]string{}}, names: map[string]bool{}, fields: map[[2]string]string{}}
}

// learn has a value masked from now on.
func (s *secrets) learn(value string) {
	value = strings.TrimSpace(value)
	if len(value) < shortestSecret || len(value) > longestSecret || plainValue.MatchString(value) {
		return
	}
	if strings.Contains(value, "\n") {
		// Output is recorded line by line. Most lines of a file are settings, which ordinary text repeats.
		for line := range strings.SplitSeq(value, "\n") {
			if len(strings.Fields(line)) == 1 && strings.ContainsAny(line, "0123456789") {
				s.learn(line)
			}
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.names[value] {
		s.values.add(value)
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
func (s *secrets) learnData(secret gjson.Result) {
	for key, encoded := range secret.Get("data").ForEach {
		if len(encoded.Str) > 2*longestSecret || publicKey.MatchString(key.Str) {
			continue
		}
		if value, err := base64.StdEncoding.DecodeString(encoded.Str); err == nil {
			s.learn(string(value))
		}
		// Redaction knows base64 by its look, unless it is short and holds no text.
		if redact.Text(encoded.Str) == encoded.Str {
			s.learn(strings.Clone(encoded.Str))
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
	s.values.remove(name)
}

// known masks the values that were learnt.
func (s *secrets) known(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.values.mask(text)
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
	if s.fieldBytes += entrySize + len(key[0]) + len(key[1]) + len(masked); s.fieldBytes > maxRemembered {
		clear(s.fields)
		s.fieldBytes = 0
	}
	// The copies let go of the object that the strings are part of.
	s.fields[[2]string{strings.Clone(key[0]), strings.Clone(key[1])}] = strings.Clone(masked)
	return masked
}

// isSecretField reports whether redaction hides this value under this name.
func isSecretField(name, value string) bool {
	const enough = 200
	value = value[:min(len(value), enough)]
	pair := strconv.Quote(name) + ": " + strconv.Quote(value)
	return !strings.Contains(redact.Text(pair), strconv.Quote(value))
}
