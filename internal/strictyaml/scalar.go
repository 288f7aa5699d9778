package strictyaml

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// scalar reads a value by the type of its slot, not by what YAML would guess from its look.
func (c *checker) scalar(node *yaml.Node, s slot) *value {
	typed, ok := uncurl(node)
	if !ok {
		c.report(node, "%s: %s", s.label(), curlyAdvice)
		return nil
	}
	text, err := canonicalScalar(typed, s)
	if err != nil {
		c.report(node, "%s %v", s.label(), err)
		return nil
	}
	return &value{kind: s.kind(), source: node, text: text}
}

var (
	curlyQuoted = regexp.MustCompile(`^(?:[“”„]([^“”]*)[“”]|[‘’]([^‘’]*)[‘’])$`)
	curlyOpened = regexp.MustCompile(`^(?:[“„][^“”]*|‘[^’]*)$`)
)

// uncurl returns a scalar's text without the curly quotes that a word processor put around it.
// It fails where straight quotes could have given another text.
func uncurl(node *yaml.Node) (text string, ok bool) {
	if node.Style != 0 {
		return node.Value, true
	}
	if match := curlyQuoted.FindStringSubmatch(node.Value); match != nil {
		return match[1] + match[2], !strings.Contains(match[1], `\`)
	}
	return node.Value, !curlyOpened.MatchString(node.Value)
}

// canonicalScalar respells text for the decoder. Its error reads on from the slot's name.
func canonicalScalar(text string, s slot) (string, error) {
	trimmed := strings.TrimSpace(text)
	switch s.kind() {
	case boolKind:
		switch strings.ToLower(trimmed) {
		case "true", "yes", "on":
			return "true", nil
		case "false", "no", "off":
			return "false", nil
		}
	case intKind:
		if number, err := strconv.ParseInt(trimmed, 10, 64); errors.Is(err, strconv.ErrRange) || err == nil && !fits(number, s.base()) {
			return "", fmt.Errorf("is out of range: %s", excerpt(text))
		} else if err == nil {
			return strconv.FormatInt(number, 10), checkLeast(float64(number), s)
		}
	case floatKind:
		if number, err := strconv.ParseFloat(trimmed, s.base().Bits()); err == nil && !math.IsNaN(number) && !math.IsInf(number, 0) {
			return strconv.FormatFloat(number, 'g', -1, 64), checkLeast(number, s)
		}
	case durationKind:
		if duration, err := time.ParseDuration(trimmed); err == nil && duration >= 0 {
			return strconv.FormatInt(int64(duration), 10), nil
		}
	default:
		return text, checkText(text, s)
	}
	return "", fmt.Errorf("must be %s, not %s", s.kind().expected(), excerpt(text))
}

func fits(number int64, typ reflect.Type) bool {
	if reflect.Zero(typ).CanUint() {
		return number >= 0 && !typ.OverflowUint(uint64(number))
	}
	return !typ.OverflowInt(number)
}

func checkLeast(number float64, s slot) error {
	if s.min != nil && number < float64(*s.min) {
		return fmt.Errorf("must be at least %d, not %v", *s.min, number)
	}
	return nil
}

func checkText(text string, s slot) error {
	if s.enum != nil && !slices.Contains(s.enum, text) {
		if meant := Suggest(text, s.enum); meant != "" {
			return fmt.Errorf("cannot be %s: did you mean %q?", excerpt(text), meant)
		}
		return fmt.Errorf("cannot be %s: the choices are %s", excerpt(text), strings.Join(s.enum, ", "))
	}
	if s.min != nil && utf8.RuneCountInString(text) < *s.min {
		return errors.New(tooShort(*s.min, "characters"))
	}
	if unmarshaler, ok := reflect.New(s.base()).Interface().(encoding.TextUnmarshaler); ok {
		if err := unmarshaler.UnmarshalText([]byte(text)); err != nil {
			return fmt.Errorf("is not valid: %w", err)
		}
	}
	return nil
}
