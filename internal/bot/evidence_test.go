package bot_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

const verdictFile = "verdict.json"

// Each of these is in a component of its name, and fails a test of its name.
var (
	flake   = cause("harbor", verdict.Flake)
	outage  = cause("registry", verdict.Infrastructure)
	defect  = cause("postgres", verdict.Defect)
	suspect = ruleless(cause("kafka", verdict.Undetermined))
)

func fingerprint(name string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(name))) }

func cause(name string, class verdict.Class) verdict.Cause {
	pod := verdict.Object{Kind: "Pod", Namespace: "tenant", Name: name + "-0"}
	return verdict.Cause{
		Rule: name + "-fails", Title: name + " fails", Summary: "The pod never started.", Remedy: "Mend it.",
		Outcome: verdict.Identified, Class: class, Confidence: verdict.High,
		Fingerprint: fingerprint(name + "-fails"), Aliases: []string{fingerprint(name)},
		Subject: &pod, Chain: []verdict.Link{{Object: pod, Why: "Pending"}}, Components: []string{name}, Tests: []string{name},
		Images: []string{"registry.example/" + name + ":v1"}, Evidence: []verdict.Evidence{{File: "pods.yaml", Line: 7, Text: name + " cannot start"}},
	}
}

// ruleless is a cause as the graph alone would find it.
func ruleless(c verdict.Cause) verdict.Cause {
	c.Rule, c.Title, c.Remedy, c.Fingerprint, c.Aliases = "", c.Subject.Name+" is stuck", "", c.Aliases[0], nil
	c.Outcome, c.Class, c.Confidence = verdict.Suspected, verdict.Undetermined, verdict.Low
	return c
}

func failure(causes ...verdict.Cause) verdict.Verdict {
	v := verdict.Verdict{Schema: verdict.Schema, Outcome: verdict.Unknown, Causes: causes}
	for _, c := range causes {
		v.Outcome = causes[0].Outcome
		for _, test := range c.Tests {
			v.Tests = append(v.Tests, verdict.Test{Name: test, Status: verdict.Failed})
		}
	}
	return v
}

func withUnexplained(v verdict.Verdict, test string) verdict.Verdict {
	v.Unexplained = append(v.Unexplained, test)
	v.Tests = append(v.Tests, verdict.Test{Name: test, Status: verdict.Failed, Assertion: &verdict.Evidence{File: "junit.xml", Line: 2, Text: "want 3, got 2"}})
	return v
}

func report(v verdict.Verdict) fake.Artifact {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return fake.Artifact{Name: "cozyreport", Files: map[string]string{verdictFile: string(data)}}
}

func job(conclusion string, v verdict.Verdict) fake.Job {
	return fake.Job{Name: "e2e", Conclusion: conclusion, Log: "log\n", Artifacts: []fake.Artifact{report(v)}}
}

func red(causes ...verdict.Cause) fake.Job { return job("failure", failure(causes...)) }

func softRed(causes ...verdict.Cause) fake.Job {
	v := failure(causes...)
	v.SoftRed = true
	return job("success", v)
}

// green is a job in which some tests passed.
func green(tests ...string) fake.Job {
	v := verdict.Verdict{Schema: verdict.Schema, Outcome: verdict.Clean}
	for _, test := range tests {
		v.Tests = append(v.Tests, verdict.Test{Name: test, Status: verdict.Passed})
	}
	return job("success", v)
}

// named also names the job's artifacts for it, as the jobs of a matrix must.
func named(name string, j fake.Job) fake.Job {
	j.Name = name
	for i := range j.Artifacts {
		j.Artifacts[i].Name += "-" + name
	}
	return j
}
