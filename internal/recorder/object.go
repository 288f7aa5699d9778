package recorder

import (
	"bytes"
	"cmp"
	"encoding/json"
	"hash/maphash"
	"maps"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/flaketriage/flaketriage/internal/evidence/recording"
	"github.com/flaketriage/flaketriage/internal/redact"
)

// copyAnnotations hold a copy of the object, with the data that is masked elsewhere, or a heartbeat.
var copyAnnotations = []string{
	"kubectl.kubernetes.io/last-applied-configuration", "kapp.k14s.io/original", "objectset.rio.cattle.io/applied",
	"banzaicloud.com/last-applied", "control-plane.alpha.kubernetes.io/leader",
}

// trim removes what is large and explains no failure.
func trim(object map[string]any, subject recording.Subject) {
	for _, name := range copyAnnotations {
		unstructured.RemoveNestedField(object, "metadata", "annotations", name)
	}
	// Who wrote which section, and when, is kept.
	for _, entry := range mapsAt(object, "metadata", "managedFields") {
		sections, _ := entry["fieldsV1"].(map[string]any)
		for section := range sections {
			sections[section] = map[string]any{}
		}
	}
	switch subject.Kind + "." + subject.Group {
	case "Node.":
		unstructured.RemoveNestedField(object, "status", "images")
	case "ControllerRevision.apps":
		delete(object, "data")
	case "CustomResourceDefinition.apiextensions.k8s.io":
		for _, version := range mapsAt(object, "spec", "versions") {
			delete(version, "schema")
		}
	}
}

// mapsAt returns the maps in the list at a path, not copies of them.
func mapsAt(object map[string]any, path ...string) (found []map[string]any) {
	value, _, _ := unstructured.NestedFieldNoCopy(object, path...)
	items, _ := value.([]any)
	for _, item := range items {
		if member, ok := item.(map[string]any); ok {
			found = append(found, member)
		}
	}
	return found
}

func stringAt(object map[string]any, path ...string) string {
	value, _, _ := unstructured.NestedString(object, path...)
	return value
}

// heartbeats names the fields that change while nothing happens.
var heartbeats = map[string]bool{
	"resourceVersion": true, "managedFields": true, "renewTime": true,
	"lastHeartbeatTime": true, "lastHeartbeat": true, "lastProbeTime": true, "lastUpdateTime": true, "lastUpdated": true,
	"lastSyncTime": true, "lastCheckTime": true, "lastChecked": true, "lastSeen": true, "lastPollTime": true,
	"lastReconcileTime": true, "reconciledAt": true, "observedAt": true,
}

var fingerprintSeed = maphash.MakeSeed()

// fingerprint is the same for two states that differ only in heartbeats.
func fingerprint(value any) (sum uint64) {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			if !heartbeats[key] {
				sum += maphash.Comparable(fingerprintSeed, [2]uint64{maphash.String(fingerprintSeed, key), fingerprint(member)})
			}
		}
	case []any:
		for _, item := range value {
			sum = maphash.Comparable(fingerprintSeed, [2]uint64{sum, fingerprint(item)})
		}
	default:
		sum = maphash.Comparable(fingerprintSeed, value)
	}
	return sum
}

// encode returns the object as one line of JSON, without secrets. It changes the object.
func (s *secrets) encode(object map[string]any) (string, error) {
	s.maskMap(object, "")
	text, err := marshal(object)
	for _, spared := range [...]string{"status", "metadata"} {
		if len(text) > recording.MaxBody {
			maps.DeleteFunc(object, func(key string, _ any) bool {
				return key != spared && key != "apiVersion" && key != "kind" && key != "metadata"
			})
			text, err = marshal(object)
		}
	}
	return text, err
}

func marshal(object map[string]any) (string, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(object)
	return string(bytes.TrimSuffix(text.Bytes(), []byte("\n"))), err
}

// identifiers name the fields that join objects to one another. The API server allows no secret's shape in most.
var identifiers = map[string]bool{"apiVersion": true, "kind": true, "uid": true, "namespace": true, "resourceVersion": true}

// maskMap masks the members of a map that stands under the given name.
func (s *secrets) maskMap(fields map[string]any, name string) {
	// A manifest may also stand inside another object.
	if kind := fields["kind"]; kind == "Secret" || kind == "ConfigMap" {
		maskData(fields)
	}
	sibling, _ := fields["name"].(string)
	for key, value := range fields {
		_, isText := value.(string)
		switch {
		case isText && (identifiers[key] || key == "name" && name == "metadata"):
		case key == "value":
			fields[key] = s.mask(value, cmp.Or(sibling, name))
		default:
			fields[key] = s.mask(value, key)
		}
	}
}

func (s *secrets) mask(value any, name string) any {
	switch typed := value.(type) {
	case map[string]any:
		s.maskMap(typed, name)
	case []any:
		flag := ""
		for i, item := range typed {
			word, _ := item.(string)
			if strings.HasPrefix(word, "--") {
				flag = ""
			}
			typed[i], flag = s.mask(item, cmp.Or(flag, name)), ""
			// In a command line, a flag names the word after it.
			if strings.HasPrefix(word, "-") && !strings.ContainsAny(word, "= ") {
				flag = word
			}
		}
	case string:
		// Unchanged text is returned as it came, which spares an allocation.
		if masked := cut(s.field(name, typed[:min(len(typed), 2*maxLine)]), maxLine); masked != typed {
			return masked
		}
	case int64:
		const shortestPIN = 1000
		if typed >= shortestPIN && s.field(name, strconv.FormatInt(typed, 10)) == redact.Mask {
			return redact.Mask
		}
	}
	return value
}

// maskData keeps the keys of a Secret or a ConfigMap, and none of its values.
func maskData(object map[string]any) {
	for _, section := range [...]string{"data", "stringData", "binaryData"} {
		values, _ := object[section].(map[string]any)
		for key := range values {
			values[key] = redact.Mask
		}
	}
	// Tools keep copies of the data in annotations of their own.
	const longestPlain = 100
	metadata, _ := object["metadata"].(map[string]any)
	annotations, _ := metadata["annotations"].(map[string]any)
	for key, value := range annotations {
		if text, _ := value.(string); len(text) > longestPlain || strings.ContainsAny(text, "{\n") {
			annotations[key] = redact.Mask
		}
	}
}
