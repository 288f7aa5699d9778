package redact

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// shape is a secret that one pattern finds. The pattern's first group that matches is the secret.
type shape struct {
	// hints spare most text the pattern: one of them, in lower case, is in every match.
	hints   []string
	pattern *lazyregexp.Regexp
	// innocent, if set, tells a look-alike from a secret.
	innocent func(secret string) bool
}

const (
	// argument matches one word of a command line, quoted or not.
	argument = `(?:'([^'\n]+)'|\\?"([^"\\\n]+)|([^\s'"\\]+))`
	// space matches what stands between two arguments, in a command line or in a list as Python and Go print it.
	space = `(?:\\?['"],? ?\\?['"]| )`
	// others matches the arguments, if any, between a program and one of its flags.
	others = `(?:[^\n|;&]*?` + space + `)??`
	// wordStart is \b for text whose line breaks may be escaped.
	wordStart = `(?:\b|\\n)`
	// timestamp is what a job log or the kubelet puts before each line.
	timestamp   = `\d{4}-\d\d-\d\dT[\d:.]+Z`
	authSchemes = `basic|bearer|token|negotiate|ntlm|apikey`
)

var shapes = []shape{
	// JSON Web Tokens, service account tokens among them, whole or cut off.
	{hints: []string{"eyj"}, pattern: lazyregexp.New(`(eyJ[\w-]{8,}\.[\w.-]*[\w-])`)},
	// Tokens that announce their issuer.
	{
		hints:   []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "glrt-", "gldt-", "dckr_", "npm_", "pypi-"},
		pattern: lazyregexp.New(`((?:gh[pousr]_|github_pat_|gl(?:pat|rt|dt)-|dckr_[po]at_|pypi-AgE)[\w.-]{11,}[\w-]|npm_[A-Za-z0-9]{30,})`),
	},
	{
		hints: []string{"akia", "asia", "aiza", "ya29.", "gocspx-", "_v1_", "hvs.", "hvb.", "age-secret-key-", "sha256~", "tskey-"},
		pattern: lazyregexp.New(`(A[KS]IA[A-Z0-9]{16}\b|AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}|do[opr]_v1_[0-9a-f]{32,}` +
			`|hv[sb]\.[\w-]{20,}|AGE-SECRET-KEY-1\w{20,}|sha256~[\w-]{30,}|tskey-[a-z]+-[\w-]{16,})`),
	},
	{
		hints: []string{"xox", "xapp-", "_live_", "sk-ant-", "sk-proj-", "hooks.slack.com", "/api/webhooks/"},
		pattern: lazyregexp.New(`((?:xox[a-z]|xapp)-\d[\w-]{10,}|[sr]k_live_\w{16,}|sk-(?:ant|proj)-[\w-]{20,})` +
			`|(?:hooks\.slack\.com/\w+|discord\.com/api/webhooks)/([\w/-]{16,})`),
	},
	// The join token of k3s and RKE2.
	{hints: []string{"k10"}, pattern: lazyregexp.New(`K10[0-9a-f]{64}::\w+:(\w+)`)},
	// HTTP credentials.
	{
		hints:    []string{"bearer"},
		pattern:  lazyregexp.New(wordStart + `(?i)bearer(?: +|%20)([\w.~+/-]{6,}=*)`),
		innocent: bearerProse.MatchString,
	},
	{
		hints:    []string{"authorization"},
		pattern:  lazyregexp.New(`(?i)authorization[\\"']*[:=,](?:\[\]string\{| b)?[\s\\"'\[]*(?:` + authSchemes + `) +([\w.~+/:-]+=*)`),
		innocent: isErrorWord,
	},
	{
		hints:   []string{"cookie"},
		pattern: lazyregexp.New(wordStart + `(?i)cookie(?:\\*["'])?[:,] *(?:\[\]string\{|\[)?(?:` + quote + `)?([\w.-]+=[^\n'"\\\]]+)`),
	},
	// A password in a URL or a DSN. It may hold an unescaped "@" or "/".
	{hints: []string{"@"}, pattern: lazyregexp.New(`:(?://|\\+/\\+/)[^\s/:"'\[]*:([^\s/"]+)@`)},
	{
		hints:    []string{"@"},
		pattern:  lazyregexp.New(`://[^\s/:"'\[]*:([^\s",]+)@[\w.-]+(?::\d+)?(?:[\s/"'?\\]|$)`),
		innocent: portAndPath.MatchString,
	},
	{hints: []string{"@"}, pattern: lazyregexp.New(`https?://([\w-]{20,})(?::[\w-]*)?@`)},
	{hints: []string{"@tcp(", "@unix("}, pattern: lazyregexp.New(`[\w.-]+:([^\s"']+)@(?:tcp|unix)\(`)},
	{hints: []string{"@"}, pattern: lazyregexp.New(`(?:^|[\s"'=])\w+:([^\s/:"'@]+)@[\w.-]+:\d{2,5}\b`)},
	// Signed URLs.
	{
		hints:   []string{"sig=", "signature=", "?key=", "&key=", "~key=", ";key=", "26key=", "hmac=", "verify=", "jwt="},
		pattern: lazyregexp.New(`(?i)(?:[?&~]|&amp;|\\u0026)(?:sig|[\w-]*signature|key|hmac|verify|jwt)=([^\s&"'\\]+)`),
	},
	// Commands that take a password in a way of their own.
	{
		hints:    []string{"mysql", "mariadb"},
		pattern:  lazyregexp.New(wordStart + `(?:mysql|mariadb)[\w-]*` + space + others + `-p` + argument),
		innocent: isPlaceholder,
	},
	{
		hints: []string{"login", "sshpass", "mongo"},
		pattern: lazyregexp.New(wordStart + `(?:login|sshpass|mongo(?:sh|dump|restore)?)` + space + others + `-p` +
			`(?:=|` + space + `)` + argument),
		innocent: isPlaceholder,
	},
	{
		hints:    []string{"redis-cli", "valkey-cli"},
		pattern:  lazyregexp.New(wordStart + `(?:redis|valkey)-cli` + space + others + `-a` + space + argument),
		innocent: isPlaceholder,
	},
	{
		hints:    []string{"curl", "--user"},
		pattern:  lazyregexp.New(`(?:curl` + space + others + `-u` + space + `?|--user(?:=|` + space + `))['"]?[A-Za-z][\w.@-]*:([^\s'"]+)`),
		innocent: func(secret string) bool { return isPlaceholder(secret) || strings.HasPrefix(secret, "serviceaccount:") },
	},
	{
		hints: []string{"--from-literal"},
		pattern: lazyregexp.New(`(?:'--from-literal=|--from-literal[ =]')[\w.-]+=([^'\n]+)'|` +
			`--from-literal(?:=|` + space + `)['"]?[\w.-]+=` + argument),
		innocent: isPlaceholder,
	},
	{
		hints:    []string{"-stdin"},
		pattern:  lazyregexp.New(`echo (?:-n )?` + argument + `\\?"? *\|[^\n|]*--password-stdin`),
		innocent: isPlaceholder,
	},
	{
		hints:    []string{"htpasswd "},
		pattern:  lazyregexp.New(`htpasswd (?:-\w*n\w*b\w*|-\w*b\w*n\w*|-\w*b\w* \S+) \S+ ` + argument),
		innocent: isPlaceholder,
	},
	// A user and a password as two arguments, in Python and Go.
	{
		hints:    []string{"auth"},
		pattern:  lazyregexp.New(`(?i)auth(?:\\*["']?[=:] ?)?\(` + quote + `[^"'\n]*["'], ?` + quotedValue),
		innocent: isPlaceholder,
	},
	{hints: []string{"add-mask"}, pattern: lazyregexp.New(`(?:::add-mask::|##\[add-mask\])([^\s'"]+)`), innocent: isPlaceholder},
	// Pairs that were escaped for a URL, or for XML as in a JUnit report.
	{hints: []string{"%3d"}, pattern: lazyregexp.New(`(?i)(?:password|token|secret|api_?key)%3D([\w.~+-]+)`)},
	{
		hints:   []string{"&quot;", "&#34;"},
		pattern: lazyregexp.New(`(?i)(?:password|token|api_?key)(?:&quot;|&#34;)?[:=] ?(?:&quot;|&#34;)([^\n]*?)(?:&quot;|&#34;|$)`),
	},
	// SQL, netrc, XML and password hashes.
	{hints: []string{"identified ", "password '"}, pattern: lazyregexp.New(`(?i)\b(?:identified (?:with \w+ )?by|password) '([^'\n]+)'`)},
	{hints: []string{`password "`, `password \"`}, pattern: lazyregexp.New(`(?i)(?:^|\s)password \\?"([^"\\\s]+)\\?"`)},
	{hints: []string{"password "}, pattern: lazyregexp.New(wordStart + `machine \S+\s+login \S+\s+password ([^\s\\]+)`)},
	{hints: []string{"</"}, pattern: lazyregexp.New(`(?i)<[\w-]*(?:password|secret|token|accesskey)>([^<\n]+)</`)},
	{hints: []string{"$2", "$5$", "$6$", "$y$", "$apr1$"}, pattern: lazyregexp.New(`(\$(?:2[aby]|[56y]|apr1)\$[\w./$=]{20,})`)},
}

var (
	// bearerProse matches what follows "bearer" in a sentence or a challenge, as in "invalid bearer token".
	bearerProse = lazyregexp.New(`^(?:[A-Z]?[a-z]{1,15}\.?|[a-z_]+=|token-\w+)$`)
	// portAndPath matches the "8080/users/bob" of "https://host:8080/users/bob@example.com".
	portAndPath    = lazyregexp.New(`^\d{1,5}/`)
	bootstrapToken = lazyregexp.New(wordStart + `[a-z0-9]{6}\.([a-z0-9]{16})\b`)
	// eventSuffix matches the end of an Event's name, which is a time in hex and looks like a bootstrap token.
	eventSuffix = lazyregexp.New(`^1[4-9a-f][0-9a-f]{14}$`)
)

func maskShapes(text string, seen *sketch) string {
	for _, s := range shapes {
		if seen.hasAny(s.hints...) {
			text = s.mask(text)
		}
	}
	if !hasDottedRun(text) {
		return text
	}
	speaksOfTokens := seen.hasAny("token")
	// The id before the dot is public, and is how logs refer to the token.
	return shape{pattern: bootstrapToken, innocent: func(secret string) bool {
		return eventSuffix.MatchString(secret) || !speaksOfTokens && !strings.ContainsAny(secret, "0123456789")
	}}.mask(text)
}

func (s shape) mask(text string) string {
	edit := editor{text: text}
	for _, match := range s.pattern.FindAllStringSubmatchIndex(text, -1) {
		for group := 2; group < len(match); group += 2 {
			start, end := match[group], match[group+1]
			if start >= 0 && (s.innocent == nil || !s.innocent(text[start:end])) {
				edit.replace(start, end, Mask)
			}
		}
	}
	return edit.result()
}

// hasDottedRun reports whether a dot is followed by as many letters and digits as a bootstrap token's secret has.
func hasDottedRun(text string) bool {
	const secretLength = 16
	for {
		_, after, found := strings.Cut(text, ".")
		if !found {
			return false
		}
		run := 0
		for run < len(after) && (isLower(after[run]) || isDigit(after[run])) {
			run++
		}
		if run >= secretLength {
			return true
		}
		text = after
	}
}
