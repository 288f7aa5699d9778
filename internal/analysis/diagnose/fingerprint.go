package diagnose

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/normalize"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// Fingerprints are stored in tracking issues. What goes into one must never change.

func hash(parts ...string) string {
	sum := sha256.Sum256([]byte("flaketriage/1\x00" + strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

func (s *suspect) fingerprint() string {
	if s.finding != nil {
		return hash("rule", s.finding.Rule.ID, s.finding.Key)
	}
	return s.bareFingerprint(s.anchors[0])
}

// bareFingerprint is the fingerprint of a root that no rule explains.
func (f *failure) bareFingerprint(root *object) string {
	trouble := f.Graph.Trouble(root)
	var detail string
	if trouble.Reason == health.LogsErrors {
		detail = logs.Message(trouble.Quote.Text)
	} else if line, found := f.Graph.ErrorLine(root); found && (root.Type != "Pod" || trouble.Reason == "Crashed") {
		detail = logs.Message(line.Text)
	} else if trouble.Level == health.Failing && trouble.Reason != "Crashed" && trouble.Reason != "OOMKilled" && trouble.Reason != "ImagePullBackOff" {
		_, detail, _ = strings.Cut(trouble.Why, ": ")
	}
	return hash("root", root.Kind, graph.Workload(root), trouble.Reason, normalize.Message(detail))
}

// aliases returns the fingerprint that the graph alone would give the finding's failure.
func (s *suspect) aliases() []string {
	if s.ofTest() && s.Test.Complaint.Kind != testlog.Exited {
		return []string{complaintFingerprint(s.Test)}
	}
	if s.finding == nil || len(s.anchors) == 0 {
		return nil
	}
	if roots := s.Graph.Roots(s.anchor()); len(roots) > 0 && (s.outcome == verdict.Identified || s.finding.Rule.Error != "" || s.finding.Rule.Fallback) {
		return []string{s.bareFingerprint(roots[0])}
	}
	return nil
}

// identity tells whether a green run shows the same trouble: the same cause in the same workload.
func (s *suspect) identity() string {
	if len(s.anchors) == 0 {
		return s.fingerprint()
	}
	return s.fingerprint() + " " + graph.Workload(s.anchors[0])
}
