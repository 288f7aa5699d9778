package recorder

import (
	"encoding/base64"
	"maps"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/flaketriage/flaketriage/internal/evidence/recording"
)

func encoded(object string) (text string, fingerprint uint64) {
	return newSecrets().encode(gjson.Parse(object), recording.Subject{Kind: gjson.Get(object, "kind").Str})
}

func TestMaskingKeepsWhatExplainsAFailure(t *testing.T) {
	for _, test := range []struct{ object, want string }{
		{object: `{"env":[{"name":"DB_PASSWORD","valueFrom":{"secretKeyRef":{"key":"password","name":"db-login"}}}]}`},
		{object: `{"volumes":[{"name":"token","secret":{"defaultMode":420,"secretName":"webhook-cert"}}]}`},
		{object: `{"serviceAccountToken":{"expirationSeconds":3607,"path":"token"}}`},
		{object: `{"args":["--use-credentials","--key-file=/pki/sa.key","--token-file","/var/run/token","--port","8080"]}`},
		{object: `{"message":"secret \"db-login\" not found","reason":"FailedMount"}`},
		{object: `{"tolerations":[{"key":"node.kubernetes.io/not-ready"}]}`},
		{`{"spec":{"adminPassword":"letmein","pin":1234}}`, `{"spec":{"adminPassword":"[REDACTED]","pin":1234}}`},
		{`{"password":123456}`, `{"password":"[REDACTED]"}`},
		{`{"password":{"value":"letmein"}}`, `{"password":{"value":"[REDACTED]"}}`},
		{`{"manifests":[{"kind":"Secret","stringData":{"a":"b"}}]}`, `{"manifests":[{"kind":"Secret","stringData":{"a":"[REDACTED]"}}]}`},
		{`{"command":["app","--api-key","letmein","serve"]}`, `{"command":["app","--api-key","[REDACTED]","serve"]}`},
		{`{"data":{"kind":"x","a":{"b":1}},"kind":"Secret"}`, `{"data":{"kind":"[REDACTED]","a":"[REDACTED]"},"kind":"Secret"}`},
		{`{"pass\u0077ord":"let\u006dein"}`, `{"pass\u0077ord":"[REDACTED]"}`},
		{"{\n \"a\": [ 1.5, null, true, {} ],\n \"b\": \"\\u003cnil\\u003e\\n\"\n}", `{"a":[1.5,null,true,{}],"b":"<nil>\n"}`},
		{`{"kind":"Node","status":{"images":[{}],"phase":"Up"}}`, `{"kind":"Node","status":{"phase":"Up"}}`},
		{
			`{"metadata":{"managedFields":[{"manager":"kubelet","fieldsV1":{"f:status":{"f:phase":{}}}}]}}`,
			`{"metadata":{"managedFields":[{"manager":"kubelet","fieldsV1":{"f:status":{}}}]}}`,
		},
	} {
		if test.want == "" {
			test.want = test.object
		}
		if got, _ := encoded(test.object); got != test.want {
			t.Errorf("got  %s\nwant %s", got, test.want)
		}
	}
}

func TestAnObjectThatIsTooLargeKeepsItsStatus(t *testing.T) {
	spec := strings.Repeat(`"many words",`, recording.MaxBody/10)
	got, _ := encoded(`{"kind":"Widget","metadata":{"name":"a"},"spec":[` + spec + `1],"status":{"phase":"Up"}}`)
	if want := `{"kind":"Widget","metadata":{"name":"a"},"status":{"phase":"Up"}}`; got != want {
		t.Errorf("got %.200s", got)
	}
}

func TestKnownValuesSpareWordsAndNames(t *testing.T) {
	s := newSecrets()
	s.allowName("redis-master")
	for _, value := range []string{"postgres", "redis-master", "shop-replica", "tr0ub4dor&3", "tr0ub4dor&3-longer"} {
		s.learn(value)
	}
	s.allowName("shop-replica")
	s.learnEnvironment([]string{"PWD=/home/Runner 1/work", "GITHUB_REF=refs/heads/main", "NPM_TOKEN=abc-def-ghi"})
	got := s.text("postgres redis-master shop-replica tr0ub4dor&3-longer /home/Runner 1/work refs/heads/main abc-def-ghi")
	if want := "postgres redis-master shop-replica [REDACTED] /home/Runner 1/work refs/heads/main [REDACTED]"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestASecretIsKnownHoweverItIsPrinted(t *testing.T) {
	const binary = "/wABAgMEBQYHCAk="
	file := base64.StdEncoding.EncodeToString([]byte("kind: Config\nrecovery-code-17\nrecovery-code-42\n"))
	s := newSecrets()
	s.learnData(gjson.Parse(`{"data":{"seed":"` + binary + `","codes":"` + file + `"}}`))
	for line, want := range map[string]string{
		"  seed: " + binary: "  seed: [REDACTED]", "recovery-code-42": "[REDACTED]", "kind: Config": "kind: Config",
	} {
		if got := s.text(line); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFingerprintIgnoresOnlyHeartbeats(t *testing.T) {
	_, base := encoded(`{"a":"1","b":"2","list":[1,2],"conditions":[{"lastHeartbeatTime":"then"}]}`)
	for text, same := range map[string]bool{
		`{"b":"2","a":"1","list":[1,2],"conditions":[{"lastHeartbeatTime":"now"}],"resourceVersion":"7"}`: true,
		`{"a":"2","b":"1","list":[1,2],"conditions":[{}]}`:                                                false,
		`{"a":"1","b":"2","list":[2,1],"conditions":[{}]}`:                                                false,
		`{"a":"1","b":"2","list":[1,2],"conditions":[{"lastTransitionTime":"now"}]}`:                      false,
	} {
		if _, got := encoded(text); (got == base) != same {
			t.Errorf("%s has the same fingerprint: %t", text, !same)
		}
	}
}

func TestRunsOfAContainer(t *testing.T) {
	ended, running := runStatus{ended: true}, runStatus{}
	previous := runStatus{ended: true, previous: true}
	for status, want := range map[string]map[runID]runStatus{
		`"restartCount":0,"state":{"waiting":{}}`:                               {},
		`"restartCount":0,"state":{"terminated":{}}`:                            {{"app", 0}: ended},
		`"restartCount":2,"state":{"running":{}},"lastState":{"terminated":{}}`: {{"app", 2}: running, {"app", 1}: previous},
		`"restartCount":2,"state":{"waiting":{}},"lastState":{"terminated":{}}`: {{"app", 2}: previous},
	} {
		pod := gjson.Parse(`{"status":{"initContainerStatuses":[{"name":"app",` + status + `}]}}`)
		if got := runsOf(pod); !maps.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", status, got, want)
		}
	}
}
