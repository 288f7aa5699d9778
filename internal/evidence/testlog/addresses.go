package testlog

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var (
	urlHost = lazyregexp.New(`\b(?:https?|wss?|grpcs?)://(?:[^\s/@"']*@)?(\[[0-9a-fA-F:]+\](?::\d+)?|` +
		`[a-zA-Z0-9][-\w.]*(?::\d+)?)(?:[/?"'\s\\),]|: |$)`)
	// unreachable matches the host, and the port if it stands apart, in the errors of Go, curl, wget and Python.
	unreachable = []*lazyregexp.Regexp{
		lazyregexp.New(`\b(?:dial (?:tcp|udp)[46]? |(?:read|write) tcp \S+->|connection to (?:the server )?)(\[[0-9a-f:]+\]:\d+|` +
			`[-\w.]+:\d+)()`),
		lazyregexp.New(`(?:\blookup |Could not resolve host: |bad address '|unable to resolve host address .|` +
			`can't connect to remote host \()([-\w.]+(?::\d+)?)()`),
		lazyregexp.New(`(?i:connect to) ([-\w.]+) port (\d+)`),
		lazyregexp.New(`host='([-\w.]+)', port=(\d+)`),
	}
	// bareHost matches an argument that can only be a host: it has a port, a path, or a name in the cluster's DNS.
	bareHost = lazyregexp.New(`^([a-z0-9][-a-z0-9.]*:\d+|[-a-z0-9.]+\.svc(?:\.cluster\.local)?|localhost|\d+(?:\.\d+){3})(?:/|$)`)
	portWord = lazyregexp.New(`^\d+$`)
)

// addressesInError returns the hosts that an error says were not reached, or gave a bad answer.
func addressesInError(text string) []string {
	var addresses []string
	for _, match := range urlHost.FindAllStringSubmatchIndex(text, maxAddresses) {
		// Errors also point to manuals.
		before := strings.ToLower(text[max(0, match[0]-len("for more information: ")):match[0]])
		if !containsAny(before, "see ", "see: ", "visit ", "information", "details", "docs") {
			addresses = appendNew(addresses, maxAddresses, strings.Clone(text[match[2]:match[3]]))
		}
	}
	for _, pattern := range unreachable {
		for _, match := range pattern.FindAllStringSubmatch(text, maxAddresses) {
			addresses = appendNew(addresses, maxAddresses, strings.Clone(strings.TrimSuffix(match[1]+":"+match[2], ":")))
		}
	}
	return addresses
}

// addressesInCall returns the hosts among the arguments of curl and its like.
func addressesInCall(program string, words []string) []string {
	var addresses []string
	for i, word := range words {
		word = unquoteWord(word)
		takesHost := program == "nslookup" || program == "dig"
		beforePort := program == "nc" && i+1 < len(words) && portWord.MatchString(words[i+1])
		switch match := bareHost.FindStringSubmatch(word); {
		case strings.Contains(word, "://"):
			addresses = append(addresses, addressesInError(word)...)
		case beforePort && literal(word) != "":
			addresses = append(addresses, word+":"+words[i+1])
		case match != nil:
			addresses = append(addresses, strings.Clone(match[1]))
		case takesHost && literal(word) != "":
			addresses = append(addresses, literal(word))
		}
	}
	return addresses
}
