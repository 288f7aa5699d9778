package kubectl

import "testing"

const (
	eventHeader    = "LAST SEEN|TYPE|REASON|OBJECT|MESSAGE"
	podWithAnEvent = `Name:       p
Namespace:  ns
Node:       n1/10.0.0.1
Events:
  Type     Reason   Age              From         Message
  ----     ------   ----             ----         -------
  Warning  BackOff  2m (x5 over 9m)  kubelet, n1  it  failed
on two lines
`
)

func TestEventLayouts(t *testing.T) {
	const (
		common = "kind=Event; type=Warning; reason=BackOff; involvedObject.kind=Pod; involvedObject.name=p; involvedObject.namespace=ns; "
		wide   = "2m|Warning|BackOff|pod/p|spec.containers{c}|kubelet, n1|it failed|9m|5|p.0123456789abcdef"
		timed  = "lastSeenSeconds=120; firstSeenSeconds=540; count=5; lastTimestamp=; "
		full   = timed + "source.component=kubelet; involvedObject.fieldPath=spec.containers{c}; message=it failed"
	)
	tests := map[string]struct{ text, claims string }{
		"describe": {podWithAnEvent, timed + "source.host=n1; message=it  failed\non two lines"},
		"describe with a field path": {"Name:  p\nLabels:  <none>\nNode:  n1\nEvents:\n" +
			aligned("  Type|Reason|Age|From|Message", "  Warning|BackOff|2m (x5 over 9m)|kubelet|spec.containers{c}: it failed"), full},
		"describe with tabs": {"Name:\tp\nNamespace:\tns\nNode:\tn1\nEvents:\n  FirstSeen\tLastSeen\tCount\tFrom\t\tSubObjectPath\tType\tReason\tMessage\n" +
			"  9m\t\t2m\t\t5\t{kubelet n1}\tspec.containers{c}\tWarning\tBackOff\tit failed\n", full},
		"plain":           {aligned(eventHeader, "2m|Warning|BackOff|pod/p|it failed"), "lastSeenSeconds=120; count="},
		"kubectl events":  {aligned(eventHeader, "2m (x5 over 9m)|Warning|BackOff|Pod/p|it failed"), timed + "message=it failed"},
		"wide":            {aligned("LAST SEEN|TYPE|REASON|OBJECT|SUBOBJECT|SOURCE|MESSAGE|FIRST SEEN|COUNT|NAME", wide), full},
		"wide, no header": {aligned(wide), full},
		"no header":       {aligned("ns|<unknown>|Warning|BackOff|pod/p|it  failed"), "lastSeenSeconds=; message=it  failed"},
		"old": {aligned("LAST SEEN|FIRST SEEN|COUNT|NAME|KIND|SUBOBJECT|TYPE|REASON|SOURCE|MESSAGE",
			"2m|9m|5|p.0123456789abcdef|Pod|spec.containers{c}|Warning|BackOff|kubelet, n1|it failed"), full},
		"cozyreport":          {"2026-01-02T03:04:05Z\tns/Pod/p\tBackOff\tit failed\n", "lastTimestamp=2026-01-02T03:04:05Z; message=it failed"},
		"cozyreport, no time": {"\tns/Pod/p\tBackOff\tit failed\n", "lastTimestamp=; message=it failed"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			if !Sniff([]byte(test.text)) {
				t.Error("not sniffed")
			}
			objects := collect("kubectl-get-events-n-ns.txt", test.text).Objects()
			if len(objects) == 0 {
				t.Fatal("no event")
			}
			expect(t, objects[0], common+test.claims)
		})
	}
}

func TestEventsAreMerged(t *testing.T) {
	objects := collect(
		"describe.txt", podWithAnEvent,
		"events.txt", aligned(eventHeader, "3m|Warning|BackOff|pod/p|it  failed..."),
		"warnings.txt", "2026-01-02T03:04:05Z\tns/Pod/p\tBackOff\tit failed\n",
	).Objects()
	if len(objects) != 2 {
		t.Fatalf("got %d objects, want an Event and a Pod", len(objects))
	}
	expect(t, objects[0], "count=5; lastSeenSeconds=120; lastTimestamp=2026-01-02T03:04:05Z")
}

func TestEventSubjects(t *testing.T) {
	objects := collect(
		"foo.txt", "Name:  f\nNamespace:  ns\nAPI Version:  a/v1\nKind:  FooBar\n",
		"events.txt", aligned("NAMESPACE|"+eventHeader, "default|3m|Normal|Starting|node/n1|", "ns|3m|Normal|Made|foobar/f|made"),
	).Objects()
	expect(t, objects[0], "involvedObject.kind=Node; involvedObject.namespace=; metadata.namespace=default")
	expect(t, objects[1], "involvedObject.kind=FooBar")
}
