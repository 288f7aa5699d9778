package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"

	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

// pageHead lets the page load nothing and run nothing. The one style sheet is allowed by its hash.
const pageHead = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-%s'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>%s</style>
`

// HTML returns the verdict as one self-contained page, with no script.
func HTML(v *verdict.Verdict) ([]byte, error) {
	// The template escapes for browsers. Each string also passes "line", "quote" or "spans", for terminals and logs.
	page, err := template.New("page").Funcs(template.FuncMap{
		"line":     func(text any) string { return markup.Line(strings.ReplaceAll(fmt.Sprint(text), "`", "")) },
		"quote":    func(text string) string { return markup.Log(strings.Join(quoteLines(text), "\n")) },
		"spans":    markup.Spans,
		"headline": Headline, "advice": advice, "tally": tally, "failedTests": failedTests, "notes": notes,
		"causeHeading": causeHeading, "outlook": outlook, "facts": facts, "sentence": sentence, "source": source,
		"named": named, "testHeading": testHeading, "serveCommand": ServeCommand, "chart": newChart,
		"serveHint": func() string { return serveHint },
	}).Parse(markup.Visible(pageTemplate))
	if err != nil {
		return nil, fmt.Errorf("parsing the page's template: %w", err)
	}

	// A browser hashes the style with line feeds alone, however git checked the file out.
	style := "\n" + markup.Visible(pageStyle)
	hash := sha256.Sum256([]byte(style))
	var out bytes.Buffer
	fmt.Fprintf(&out, pageHead, base64.StdEncoding.EncodeToString(hash[:]), style)
	if err := page.Execute(&out, v); err != nil {
		return nil, fmt.Errorf("rendering the page: %w", err)
	}
	return out.Bytes(), nil
}
