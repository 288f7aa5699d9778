package redact

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var (
	secretKind = lazyregexp.New(`(?i:kind)\\*["']?[:=] *\\*["']?\w*Secret\b|\bSecret\{|v1/Secret/|\bpatch secrets?\b|` +
		`type\\*"?: *\\*"?(?:Opaque|kubernetes\.io/|helm\.sh/release|cluster\.x-k8s\.io/secret|bootstrap\.kubernetes\.io/)`)
	// inlineMap matches a field up to the bracket that opens its value, in JSON, flow YAML or Go's printing.
	inlineMap = lazyregexp.New(wordStart + `([dD]ata|[sS]tringData|string_data|config|values)(\\*["']?): *(?:map\[string\][\w\[\] ]+` +
		`(?:\{\})?\{|map\[|\{)`)
	// manifest matches the field of a decoded Helm release that holds every rendered object, up to its string.
	manifest = lazyregexp.New(`"manifest\\*": *`)
	// blockStart matches a YAML line whose value is on the lines below.
	blockStart = lazyregexp.New(`^([\w.-]+): *([|>][-+\d]*)? *$`)
	// margin matches what stands before a YAML key: a log's timestamp, a diff's sign, indentation and a list's dash.
	margin = lazyregexp.New(`^(?:` + timestamp + ` )?(?:[-+] )?[ \t]*(?:- )?`)
	entry  = lazyregexp.New(`^["']?[\w.-]+["']?:(?: |$)`)
)

// maskSecretData masks values that are secret by where they stand, whatever their names:
// the data of a Secret, the payload of a Helm release, and a block of text under a secret name.
func maskSecretData(text string, seen *sketch) string {
	if seen.hasAny("ata:", "ata'", `ata"`, `ata\`, `"manifest`, "first_deployed") {
		text = maskInlineMaps(text)
	}
	// YAML that is quoted in JSON has its line breaks escaped, once or twice.
	for _, lineBreak := range []string{"\n", `\\n`, `\n`} {
		if strings.Contains(text, lineBreak) {
			documents := strings.Split(text, lineBreak+"---")
			for i, document := range documents {
				documents[i] = strings.Join(maskBlocks(strings.Split(document, lineBreak), isSecret(document)), lineBreak)
			}
			text = strings.Join(documents, lineBreak+"---")
		}
	}
	return text
}

func isSecret(text string) bool {
	return containsAny(text, "Secret", " secret", "Opaque", ".io/", "helm.sh/") && secretKind.MatchString(text)
}

func maskInlineMaps(text string) string {
	inSecret, inRelease := isSecret(text), containsAny(text, `"manifest"`, `"manifest\`, "first_deployed")
	if !inSecret && !inRelease && !containsAny(text, "tringData", "string_data") {
		return text
	}
	edit := editor{text: text}
	for _, match := range inlineMap.FindAllStringSubmatchIndex(text, -1) {
		name, quote := strings.ToLower(text[match[2]:match[3]]), text[match[4]:match[5]]
		isFieldSet := strings.HasSuffix(text[:match[0]], "f:")
		holdsSecrets := name == "stringdata" || name == "string_data" || name == "data" && inSecret || name != "data" && inRelease
		if match[0] < edit.done || isFieldSet || !holdsSecrets {
			continue
		}
		if end := closingBracket(text, match[1]-1); end > match[1]+1 {
			edit.replace(match[5]+1, end, quote+Mask+quote)
		}
	}
	text = edit.result()
	edit = editor{text: text}
	for _, match := range manifest.FindAllStringIndex(text, -1) {
		if match[0] < edit.done {
			continue
		}
		if v := readValue(text, match[1]); v.quoted && strings.HasPrefix(text[v.start:], "---") {
			edit.replace(v.start, v.end, Mask)
		}
	}
	return edit.result()
}

// maskBlocks works on the lines of one YAML document.
func maskBlocks(lines []string, inSecret bool) []string {
	out := make([]string, 0, len(lines))
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		out = append(out, line)
		if !hasAnySuffix(strings.TrimRight(line, " -+0123456789"), ":", "|", ">") {
			continue
		}
		depth := indentOf(line)
		start := blockStart.FindStringSubmatch(line[depth:])
		if start == nil {
			continue
		}
		name, isText := start[1], start[2] != ""
		isData := name == "stringData" || name == "data" && inSecret
		isEnvValue := name == "value" && i > 0 && secrecyOf(lines[i-1]) != public
		if !isData && !isEnvValue && secrecyOf(name) == public {
			continue
		}
		switch body := blockBelow(lines[i+1:], depth); {
		case len(body) == 0:
		case isData && !isText:
			out = append(out, maskEntries(body)...)
			i += len(body)
		case isText || isPlainScalar(body[0]):
			out[len(out)-1] = line[:depth] + name + ": " + Mask
			i += len(body)
		}
	}
	return out
}

func indentOf(line string) int {
	return len(margin.FindString(line))
}

// blockBelow returns the leading lines that are indented deeper than depth, with any blank lines among them.
func blockBelow(lines []string, depth int) []string {
	end := 0
	for i, line := range lines {
		if indent := indentOf(line); indent < len(line) {
			if indent <= depth {
				break
			}
			end = i + 1
		}
	}
	return lines[:end]
}

// isPlainScalar tells a value that was folded onto the next line from a nested map or list.
func isPlainScalar(line string) bool {
	indent := indentOf(line)
	return indent < len(line) && !entry.MatchString(line[indent:]) && !strings.HasSuffix(line[:indent], "- ") &&
		!strings.HasPrefix(line[indent:], "f:")
}

// maskEntries keeps the keys of a map, because a missing key is a common fault, and masks every value.
func maskEntries(lines []string) []string {
	var out []string
	depth := indentOf(lines[0])
	for _, line := range lines {
		if indent := indentOf(line); indent <= depth && indent < len(line) {
			out = append(out, strings.TrimRight(line[:indent]+entry.FindString(line[indent:]), " ")+" "+Mask)
		}
	}
	return out
}
