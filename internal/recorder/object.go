package recorder

import (
	"bytes"
	"cmp"
	"encoding/json"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/flaketriage/flaketriage/internal/evidence/recording"
	"github.com/flaketriage/flaketriage/internal/redact"
)

// copyAnnotations hold a copy of the object, with the data that is masked elsewhere, or a heartbeat.
var copyAnnotations = []string{
	"kubectl.kubernetes.io/last-applied-configuration", "kapp.k14s.io/original", "objectset.rio.cattle.io/applied",
	"banzaicloud.com/last-applied", "control-plane.alpha.kubernetes.io/leader",
}

// heartbeats names the fields that change while nothing happens.
var heartbeats = map[string]bool{
	"resourceVersion": true, "managedFields": true, "renewTime": true,
	"lastHeartbeatTime": true, "lastHeartbeat": true, "lastProbeTime": true, "lastUpdateTime": true, "lastUpdated": true,
	"lastSyncTime": true, "lastCheckTime": true, "lastChecked": true, "lastSeen": true, "lastPollTime": true,
	"lastReconcileTime": true, "reconciledAt": true, "observedAt": true,
}

var fingerprintSeed = maphash.MakeSeed()

// stringAt returns a copy, so that keeping it does not keep the object.
func stringAt(object gjson.Result, path string) string { return strings.Clone(object.Get(path).Str) }

func isDeleting(object gjson.Result) bool { return object.Get("metadata.deletionTimestamp").Str != "" }

// encode returns an object as one line of JSON, without its secrets and its bulk.
// The fingerprint is the same for two states that differ only in heartbeats.
func (s *secrets) encode(object gjson.Result, subject recording.Subject) (text string, fingerprint uint64) {
	e := encoder{secrets: s, kind: subject.Kind + "." + subject.Group}
	e.out.Grow(len(object.Raw))
	fingerprint = e.value(object, place{})
	for _, spared := range [...]string{"status", "metadata"} {
		if e.out.Len() > recording.MaxBody {
			e.out.Reset()
			e.sections = []string{"apiVersion", "kind", "metadata", spared}
			e.value(object, place{})
		}
	}
	return e.out.String(), fingerprint
}

// encoder copies JSON as it reads it. Decoding each change into maps would take several times as long.
type encoder struct {
	secrets *secrets
	kind    string
	// sections, if set, are all that is kept of an object that is too large.
	sections []string
	out      bytes.Buffer
}

// place is where a value stands. The items of a list stand where the list does.
type place struct {
	// path is the keys that lead to a map or a list, each after a slash.
	path string
	// name is the key, flag or variable that tells whether the value is secret.
	name string
	// inSecret is set within the data and metadata of a Secret or a ConfigMap, which may also stand inside another object.
	inSecret bool
}

// value writes a value, and returns its fingerprint.
func (e *encoder) value(v gjson.Result, at place) uint64 {
	const shortestPIN = 1000
	switch {
	case v.IsObject():
		return e.members(v, at)
	case v.IsArray():
		return e.items(v, at)
	case v.Type == gjson.String:
		masked := cut(e.secrets.field(at.name, v.Str[:min(len(v.Str), 2*maxLine)]), maxLine)
		return e.replace(v, masked)
	case v.Num >= shortestPIN && e.secrets.field(at.name, v.Raw) == redact.Mask:
		return e.replace(v, redact.Mask)
	}
	return e.keep(v)
}

func (e *encoder) members(object gjson.Result, at place) (sum uint64) {
	e.out.WriteByte('{')
	start := e.out.Len()
	for key, v := range object.ForEach {
		if e.isBulk(at, key.Str) {
			continue
		}
		if e.out.Len() > start {
			e.out.WriteByte(',')
		}
		name := e.keep(key)
		e.out.WriteByte(':')
		if member := e.member(object, at, key.Str, v); !heartbeats[key.Str] {
			sum += maphash.Comparable(fingerprintSeed, [2]uint64{name, member})
		}
	}
	e.out.WriteByte('}')
	return sum
}

func (e *encoder) member(object gjson.Result, at place, key string, v gjson.Result) uint64 {
	if at.hides(v) {
		return e.replace(v, redact.Mask)
	}
	if v.Type == gjson.String && at.isIdentifier(key) {
		return e.keep(v)
	}
	inner := place{name: key, inSecret: at.inSecret}
	if v.Type == gjson.JSON {
		inner.path = at.path + "/" + key
	}
	switch key {
	case "value":
		inner.name = cmp.Or(object.Get("name").Str, at.name)
	case "data", "stringData", "binaryData", "metadata":
		kind := object.Get("kind").Str
		inner.inSecret = at.inSecret || kind == "Secret" || kind == "ConfigMap"
	}
	return e.value(v, inner)
}

func (e *encoder) items(list gjson.Result, at place) (sum uint64) {
	e.out.WriteByte('[')
	start, flag := e.out.Len(), ""
	for _, item := range list.ForEach {
		if e.out.Len() > start {
			e.out.WriteByte(',')
		}
		inner := at
		if flag != "" && !strings.HasPrefix(item.Str, "--") {
			inner.name = flag
		}
		sum = maphash.Comparable(fingerprintSeed, [2]uint64{sum, e.value(item, inner)})
		// In a command line, a flag names the word after it.
		flag = ""
		if strings.HasPrefix(item.Str, "-") && !strings.ContainsAny(item.Str, "= ") {
			flag = item.Str
		}
	}
	e.out.WriteByte(']')
	return sum
}

func (e *encoder) keep(v gjson.Result) uint64 {
	e.out.WriteString(v.Raw)
	return maphash.String(fingerprintSeed, v.Raw)
}

// replace writes text in the place of a value. The fingerprint is the value's, so that a change of a secret is a change.
func (e *encoder) replace(v gjson.Result, text string) uint64 {
	// The API server escapes "<", ">" and "&", which would hide them from grep.
	if text == v.Str && !strings.Contains(v.Raw, `\u`) {
		return e.keep(v)
	}
	quoter := json.NewEncoder(&e.out)
	quoter.SetEscapeHTML(false)
	_ = quoter.Encode(text) // Any string can be encoded.
	e.out.Truncate(e.out.Len() - len("\n"))
	return maphash.String(fingerprintSeed, v.Raw)
}

// isBulk reports whether a member of the map at a place is large and explains no failure.
func (e *encoder) isBulk(at place, key string) bool {
	switch at.path {
	case "":
		return e.kind == "ControllerRevision.apps" && key == "data" || e.sections != nil && !slices.Contains(e.sections, key)
	case "/metadata/annotations":
		return slices.Contains(copyAnnotations, key)
	case "/status":
		return e.kind == "Node." && key == "images"
	case "/spec/versions":
		return e.kind == "CustomResourceDefinition.apiextensions.k8s.io" && key == "schema"
	}
	// Who wrote which section, and when, is kept.
	return strings.HasPrefix(at.path, "/metadata/managedFields/fieldsV1/")
}

// hides reports whether a member of the map at this place is data of a Secret or a ConfigMap.
func (p place) hides(member gjson.Result) bool {
	if !p.inSecret {
		return false
	}
	const longestPlain = 100
	switch p.name {
	case "data", "stringData", "binaryData":
		return true
	case "annotations":
		// Tools keep copies of the data in annotations of their own.
		return len(member.Str) > longestPlain || strings.ContainsAny(member.Str, "{\n")
	}
	return false
}

// isIdentifier reports whether a key is one that joins objects to one another. The API server allows no secret's shape in most.
func (p place) isIdentifier(key string) bool {
	switch key {
	case "apiVersion", "kind", "uid", "namespace", "resourceVersion":
		return true
	}
	return key == "name" && p.name == "metadata"
}
