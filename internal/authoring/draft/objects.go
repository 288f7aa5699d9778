package draft

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/redact"
)

// keptFields lists the fields that a fixture keeps, at any depth, beside an object's numbers and booleans of state.
// Redaction cannot know every secret, so arguments, environments, values, data and annotations are never copied.
var keptFields = strings.Fields(`
	metadata name namespace creationTimestamp deletionTimestamp finalizers generation ageSeconds ownerReferences apiVersion apiGroup kind
	spec containers initContainers image nodeName restartPolicy replicas suspend paused clusterName infrastructureRef dependsOn
	selector matchLabels ports port targetPort clusterIP storageClassName volumeName unschedulable
	status phase reason message failureReason failureMessage printableStatus startTime nodeRef initialization v1beta2 v1beta1 deprecated
	conditions type severity lastTransitionTime observedGeneration
	containerStatuses initContainerStatuses ready started restartCount state lastState waiting running terminated exitCode startedAt finishedAt`)

func (clean cleaner) object(o *evidence.Object) *yaml.Node {
	doc := mapping("apiVersion", clean(o.Str("apiVersion")), "kind", clean(o.Kind))
	for _, section := range []string{"metadata", "spec", "status"} {
		put(doc, section, clean.copy(o.Get(section)))
	}
	return doc
}

// copy returns the node with its kept fields, or nil.
func (clean cleaner) copy(node *lazyyaml.Node) *yaml.Node {
	switch {
	case node == nil:
		return nil
	case node.Kind == lazyyaml.Literal:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: clean(node.Value)}
	case node.Kind == lazyyaml.String:
		return text(clean(node.Value))
	case node.Kind == lazyyaml.List:
		list := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range bounded(node) {
			list.Content = append(list.Content, clean.copy(item))
		}
		return list
	}
	copied := mapping()
	for _, member := range node.Items() {
		if spelt := member.Key + ": " + member.Value; slices.Contains(keptFields, member.Key) || isStateOrLabel(node, member) && redact.Text(spelt) == spelt {
			put(copied, clean(member.Key), clean.copy(member))
		}
	}
	return copied
}

func isStateOrLabel(parent, member *lazyyaml.Node) bool {
	switch parent.Key {
	case "status", "initialization":
		return member.Kind == lazyyaml.Literal
	case "selector", "matchLabels":
		return member.Kind == lazyyaml.String
	}
	return false
}

// bounded shortens a long list. Of conditions, it drops those that are simply true.
func bounded(list *lazyyaml.Node) []*lazyyaml.Node {
	items := slices.Clone(list.Items())
	spare := len(items) - maxItems
	items = slices.DeleteFunc(items, func(item *lazyyaml.Node) bool {
		drop := spare > 0 && item.Str("status") == "True" && item.Str("message") == ""
		if drop {
			spare--
		}
		return drop
	})
	return items[:min(len(items), maxItems)]
}

func (clean cleaner) event(about *evidence.Object, event *evidence.Event, now time.Time) *yaml.Node {
	number := func(n int) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.Itoa(n)} }
	typ := "Normal"
	if event.Warning {
		typ = "Warning"
	}
	doc := mapping("apiVersion", "v1", "kind", "Event", "type", typ, "reason", clean(event.Reason), "message", clean(event.Message))
	put(doc, "involvedObject", mapping("apiVersion", clean(about.Str("apiVersion")), "kind", clean(about.Kind), "namespace", clean(about.Namespace), "name", clean(about.Name)))
	put(doc, "count", number(event.Count))
	if event.Last.IsZero() {
		put(doc, "firstSeenSeconds", number(int((event.Age(now) + event.Span()).Seconds())))
		put(doc, "lastSeenSeconds", number(int(event.Age(now).Seconds())))
	} else {
		put(doc, "firstTimestamp", text(event.Last.Add(-event.Span()).Format(time.RFC3339)))
		put(doc, "lastTimestamp", text(event.Last.Format(time.RFC3339)))
	}
	return doc
}
