package kubectl

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// dataStart finds the heading of a ConfigMap's or Secret's data, or returns -1.
func dataStart(lines []line) int {
	for i := 1; i+1 < len(lines); i++ {
		if lines[i].text == "Data" && lines[i+1].text == "====" {
			return i
		}
	}
	return -1
}

// addKey quotes the key alone, since a token's value stands on the same line.
func addKey(to *lazyyaml.Node, at line, path, key string) {
	if isName(strings.TrimLeft(key, "._-")) {
		at.text, at.indent = key+":", 0
		addMember(ensure(to, at, path, lazyyaml.Map), key, newString(at, ""))
	}
}

func dataLines(root *field) []line {
	if start := dataStart(root.body); start >= 0 {
		return root.body[start+2:]
	}
	return nil
}

func secretKeys(to *lazyyaml.Node, root *field) {
	for _, l := range dataLines(root) {
		addKey(to, l, "data", newField(l).label)
	}
}

func configMapKeys(to *lazyyaml.Node, root *field) {
	lines := dataLines(root)
	binary := false
	for i, l := range lines {
		switch {
		case i > 0 && l.text == "----" && strings.HasSuffix(lines[i-1].text, ":"):
			addKey(to, lines[i-1], "data", strings.TrimSuffix(lines[i-1].text, ":"))
		case i > 0 && l.text == "====":
			binary = lines[i-1].text == "BinaryData"
		case binary && strings.HasSuffix(l.text, " bytes"):
			addKey(to, l, "binaryData", newField(l).label)
		}
	}
}
