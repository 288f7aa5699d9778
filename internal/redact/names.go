package redact

import (
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// secrecy is what a name says about its value.
type secrecy int

const (
	public secrecy = iota
	// secretIfGenerated is for a name such as "key" or "PASSWORD_PROD", which only hints at a secret.
	secretIfGenerated
	// secretOrReference is for a name such as "secret", whose value is as often the name of one.
	secretOrReference
	secret
)

var (
	// One of nameHints is in every squashed name that is not public.
	nameHints     = []string{"pass", "pw", "token", "jwt", "psk", "key", "secret", "cred", "auth", "cookie", "config", "cfg"}
	secretEndings = []string{
		"password", "passwords", "passwd", "passphrase", "token", "jwt", "psk", "requirepass", "masterauth", "erlangcookie",
		"apikey", "accesskey", "secretkey", "privatekey", "clientkey", "encryptionkey", "masterkey", "signingkey",
		"accountkey", "licensekey", "certificatekey", "authkey", "adminkey", "sessionkey", "sharedkey", "unsealkey", "keybase",
		"dockerconfig", "dockercfg", "secretid", "tlskey",
	}
	// secretWords count only as a word of their own, and not alone: DB_PASS, but neither "bypass" nor go test's "PASS:".
	secretWords = lazyregexp.New(`^\w.*(?:[_.-](?i:pass|pwd|pw)|[a-z](?:Pass|Pwd))$|^(?:[Pp]wd|pass)$`)
	// referenceEndings end the names that hold either a secret or the name or path of one.
	referenceEndings = []string{"secret", "credential", "credentials", "creds", "auth", "authorization", "kubeconfig", "talosconfig"}
	// referencePrefixes come before "secret" where it means a Kubernetes Secret.
	referencePrefixes = lazyregexp.New(`^$|(?:existing|pull|tls|ssl|ca|certs?|certificate|config|data|user|credentials?|source|` +
		`target|external|bootstrap)$`)
	// encodingEndings say how a value is written, not what it is.
	encodingEndings = []string{"b64", "base64", "encoded", "data", "value", "plain", "hash", "json", "string"}
	// publicEndings look like secretEndings, but are not secrets.
	publicEndings = []string{"proxypass", "pagetoken", "continuetoken", "nexttoken", "clienttoken", "unexpectedtoken", "oauth"}
)

// secrecyOf judges a key, flag or variable by how its name ends: "adminPassword" holds a secret, "passwordFile" does not.
func secrecyOf(name string) secrecy {
	word := squash(name)
	// Most colons in a log are those of a time.
	if word == "" {
		return public
	}
	for _, ending := range encodingEndings {
		word = strings.TrimSuffix(word, ending)
	}
	switch {
	case hasAnySuffix(word, publicEndings...):
		return public
	case hasAnySuffix(word, secretEndings...), hasAnySuffix(word, "pass", "pwd", "pw") && secretWords.MatchString(name):
		return secret
	case hasAnySuffix(word, referenceEndings...):
		prefix, isSecret := strings.CutSuffix(word, "secret")
		if isSecret && (name == "SECRET" || !referencePrefixes.MatchString(prefix)) {
			return secret
		}
		return secretOrReference
	case strings.HasSuffix(name, "_KEY") && !hasAnySuffix(word, "publickey", "cachekey"):
		return secretOrReference
	case strings.HasSuffix(word, "key") && !strings.Contains(word, "public"),
		containsAny(word, "password", "secret", "token") && !hasAnySuffix(word, "name", "id", "version"):
		return secretIfGenerated
	}
	return public
}

// squash makes one name of API_KEY, api-key and apiKey2.
func squash(name string) string {
	name = strings.ToLower(name)
	if !strings.HasSuffix(name, "64") {
		name = strings.TrimRight(name, "0123456789")
	}
	return strings.Map(func(r rune) rune {
		if isJoiner(r) {
			return -1
		}
		return r
	}, name)
}

func isJoiner(r rune) bool { return r == '_' || r == '-' || r == '.' }

var (
	// placeholder matches a value that stands for a secret, or says whether there is one.
	placeholder = lazyregexp.New(`^(?:(?i:true|false|yes|no|null|nil|none|enabled|disabled)|[~/]|\*+|x{3,}|%[sqv]|\(?\*[\w.]+\)\(.*` +
		`|\$[A-Z_][A-Z_0-9]*|\$[a-z_]*(?:pass|token|secret|key)[a-z_]*|\$[({].*|\{\{.*|<[a-zA-Z -]+(?:>|$).*|&?[\w.]*\{(?:\}.*|["\\].*|` +
		`\w+:.*)?|\{?map\[.*|[|>][-+]?` +
		`|(?:[a-z0-9]{6}\.|(?i:` + authSchemes + `) +)?\[REDACTED\]|-----BEGIN.*)$`)
	// filePath matches where a secret is kept, as in --kubeconfig=/etc/kubernetes/admin.conf.
	filePath = lazyregexp.New(`^(?:~|\.{1,2})?(?:/[a-z_.][\w.-]*){2,}/?$`)
	// reference matches the name of an object or a file.
	reference = lazyregexp.New(`^(?:[A-Z]?[a-z]{1,15}|[\w.-]*(?:/[a-z0-9_.-]+)+|[a-z0-9]+(?:[.-][a-z0-9]+)+)$`)
	// userOfPair matches the start of `("user", "password")`, whose password has a shape of its own.
	userOfPair = lazyregexp.New(`^(?:\w*Auth)?\([bu]?\\*["'][\w.@-]*$`)
	uuid       = lazyregexp.New(`^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	// sentenceStart matches the first word of a wrapped error: a plain word, a status, a URL or a package's prefix.
	sentenceStart = lazyregexp.New(`^(?:[A-Z]?[a-z]{1,15}(?:[-'/][a-z]{1,12})*\.?|(?:[A-Z][a-z]{2,}){2,}|[A-Z]{2,6}|\d{1,3}|` +
		`https?://.*|[\w./-]{1,40}:)$`)
)

func isPlaceholder(value string) bool {
	return value == "" || placeholder.MatchString(value)
}

// keeps reports whether a value may be shown under a name of this secrecy.
func (s secrecy) keeps(value string) bool {
	return s == public || s == secretIfGenerated && !looksGenerated(value) || isPlaceholder(value) || filePath.MatchString(value) ||
		s == secretOrReference && userOfPair.MatchString(value) ||
		s == secretOrReference && reference.MatchString(value) && !uuid.MatchString(value)
}

// looksGenerated reports whether a word mixes letters and digits as no name, path, time, version or sentence does.
func looksGenerated(word string) bool {
	const shortest, shortestInOneCase = 8, 16
	word = strings.TrimRight(word, ".:")
	if len(word) < shortest || strings.ContainsAny(word, " /:.[") || !strings.ContainsAny(word, "0123456789") {
		return false
	}
	hasUpper, hasLower := word != strings.ToLower(word), word != strings.ToUpper(word)
	return hasUpper && hasLower || len(word) >= shortestInOneCase && !strings.ContainsAny(word, "-_")
}

// errorWords begin the messages that follow a secret's name, as in "password: must be set" and "--token is required".
var errorWords = strings.Fields(`a access an and are argument authentication bad can canceled cancelled can't cannot
	configmap connection context
	could couldn't denied dial does empty eof error expected expired failed field flag for forbidden from get has have if in
	incorrect instead invalid is key may mismatch missing must needs no not of open option or parameter permission post read
	required requires revoked rpc secrets should string the timed timeout to too unable unauthorized unexpected unknown unset unsupported
	value was when will with wrong`)

func isErrorWord(word string) bool {
	return slices.Contains(errorWords, strings.ToLower(strings.TrimRight(word, ".:")))
}
