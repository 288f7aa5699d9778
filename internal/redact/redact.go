// Package redact removes secrets from text.
package redact

import "regexp"

var urlPassword = regexp.MustCompile(`(://[^/\s:@]*:)[^/\s]+@`)

// Text returns text with its secrets replaced.
func Text(text string) string {
	return urlPassword.ReplaceAllString(text, "${1}[REDACTED]@")
}
