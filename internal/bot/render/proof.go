package render

import (
	"fmt"

	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/internal/redact"
	"github.com/flaketriage/flaketriage/internal/report"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// Proofs returns what is folded under a comment's section, at falling levels of detail. Artifacts names those that were read.
func Proofs(v *verdict.Verdict, run int64, artifacts []string) []string {
	var proofs []string
	for _, detail := range []report.Detail{report.Normal, report.Brief, report.Minimal} {
		if proof := report.Join(report.Proof(v, detail), when(detail > report.Minimal, lookYourself(v, run, artifacts))); proof != "" {
			proofs = append(proofs, proof)
		}
	}
	return proofs
}

func lookYourself(v *verdict.Verdict, run int64, artifacts []string) string {
	serve := report.ServeCommand(v)
	if serve == "" {
		return ""
	}
	var download string
	if len(artifacts) > 0 {
		// Asked for one artifact, gh unpacks it into the current folder.
		name := markup.ShellWord(markup.Truncate(redact.Text(artifacts[0]), longestText))
		download = fmt.Sprintf("gh run download %d --name=%s\n", run, name) + `for f in *.tgz; do tar xf "$f"; done`
	}
	return "**Look for yourself** with `kubectl`:\n\n" + markup.Fence("sh", joined("\n", download, serve))
}

// HitProof returns what is folded under a hit's comment. Cause is nil for an unexplained failure.
func HitProof(v *verdict.Verdict, cause *verdict.Cause) string {
	if cause == nil {
		return report.Proof(v, report.Brief)
	}
	said := when(!cause.Complaint, sentence(cause.Summary))
	return report.Join(said, report.Chain(cause.Chain, report.Brief), report.Evidence(cause.Evidence, report.Brief))
}
