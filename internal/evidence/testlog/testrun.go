package testlog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var (
	// logPrefix matches what loggers put before a message: the test's name, a time, a level and a source position.
	logPrefix = lazyregexp.New(`^\s*(?:Test\S+ (?:\d{4}-\S+) )?(?:[IWEF]\d{4} [\d:.]+ +\d+ \S+\] |[A-Z][a-z]{2} +\d+ [\d:.]{8,}: |` +
		`\[?\d{4}[-/]\d\d[-/]\d\d[T ][\d:.,]+(?:Z|[-+][\d:]+)?\]?:?\s+|\[?\d\d:\d\d:\d\d[\d.]*\]?:? |time="[^"]*" level=\w+ msg="|` +
		`[\w./-]+\.go:\d+:(?: |$)|(?:INFO|DEBUG|STEP|info|\[INFO\]):?\s+)*`)
	// announcedCommand matches a command as kubebuilder, Kubernetes' e2e framework, terratest, minikube and scripts log it.
	announcedCommand = lazyregexp.New(`^(?:\(dbg\) Run: +|\$ |(?i:running|executing|exec|run)(?i: command| cmd)?:? +)["'\[]?` +
		`((?:\S*/)?(?:kubectl|oc|helm|flux|curl|wget|make|kind|docker|kustomize|clusterctl|istioctl|minikube\S*|sh|bash) .*)$`)
	// objectResult matches what kubectl says when it has changed an object, or seen what it waited for.
	objectResult = lazyregexp.New(`^([a-z][a-z0-9.-]*)(?:/(\S+)| "(\S+)") (created|configured|unchanged|serverside-applied|patched|` +
		`replaced|` +
		`labeled|annotated|scaled|restarted|exposed|condition met|(?:\w+ )+updated|successfully rolled out|deleted)(?: from (\S+) namespace)?$`)
	kuttlResult    = lazyregexp.New(`^[A-Z]\w*:[-a-z0-9]*/\S+ (?:created|updated)$`)
	narratingWords = strings.Fields(`wait create ensure verify check deploy install apply delete successfully (dbg)
		created deleted destroyed removed applied installed deployed updated found finished done`)
	waitNarration   = lazyregexp.New(`^(?i:wait(?:ing)?|polling|ensuring|verifying|checking|validating|expecting)\b`)
	namespaceNotice = lazyregexp.New(`(?i:(?:creat|destroy|delet|us)(?:ing|ed)|collecting events from) (?:a |the )?(?:test |new |` +
		`temporary )?` +
		`(?i:namespace):? ["']?([a-z0-9][-a-z0-9]*)(?:["']|\.*$| +[-@(] ?| for )|^NAMESPACE: ([-a-z0-9]+)$|\bdelete (?:ns|` +
		`namespace) ([-a-z0-9]+)"?$`)
)

// testRun is a test under way: what its output has shown so far of what it does.
type testRun struct {
	Test
	uses []use
	// command is the last one that the test ran, and namespace the one that it named.
	command   Line
	namespace string
	// step is Ginkgo's last STEP, and activity the last line that said what the test was doing, which may be that STEP.
	step, activity Line
	// recent holds the last lines of output since then.
	recent []Line
}

// use is an object that a line shows the test to have used. Without a Kind it is only a namespace.
type use struct {
	Ref
	line int
}

// note takes a line of the test's own output.
func (r *testRun) note(line Line) {
	text := strings.TrimSpace(line.Text)
	if text == "" || len(text) > maxKeptText {
		return
	}
	r.noteNamespace(text)
	isStep := strings.HasPrefix(text, "STEP: ")
	line.Text = withoutLogPrefix(text)
	if isEchoedCommand(line.Text) {
		r.noteCommand(line)
		return
	}
	mayAnnounce := hasAnyPrefix(line.Text, "run", "Run", "exec", "Exec", "$ ", "(dbg) Run")
	if match := matchIf(mayAnnounce, announcedCommand, line.Text); match != nil {
		line.Text = commandText(match[1])
		r.noteCommand(line)
		return
	}
	if match := matchIf(endsAsResult(line.Text), objectResult, line.Text); match != nil {
		r.use(line, newRef(match[1], cmp.Or(match[5], r.namespace), match[2]+match[3]))
		r.recent = r.recent[:0]
		return
	}
	if matchIf(endsAsResult(line.Text), kuttlResult, line.Text) != nil {
		r.use(line, refsInText(line.Text)...)
		return
	}
	if strings.HasPrefix(text, "> Enter [") || strings.HasPrefix(text, "< Exit [") {
		return
	}
	if isRolloutProgress(text) || !isStep && hasAnyPrefix(line.Text, "Configuring ", "Using ", "Getting ", "Sleeping ") {
		// These are part of a wait, and no new activity.
		return
	}
	if !isStep && !isNarration(line.Text) || isRetry(line.Text) {
		r.recent = appendLatest(r.recent, maxBurst, line)
		return
	}
	if line.Text == r.activity.Text {
		return
	}
	r.activity, r.recent = kept(line), r.recent[:0]
	if isStep {
		r.step = r.activity
	}
	if len(line.Text) <= weighedBytes && len(r.uses) < maxUses {
		r.use(line, refsInText(line.Text)...)
	}
}

// isNarration reports whether a test says in a line what it is doing, or has done.
func isNarration(text string) bool {
	word, _, _ := strings.Cut(text, " ")
	if len(word) > len("synchronizing...") {
		return false
	}
	word = strings.ToLower(strings.TrimRight(word, ".:"))
	isGerund := strings.HasSuffix(word, "ing") && !slices.Contains([]string{"missing", "nothing", "warning", "string", "expecting"}, word)
	return isGerund || slices.Contains(narratingWords, word)
}

func endsAsResult(text string) bool {
	return slices.ContainsFunc([]string{"ed", " met", " out", " namespace"}, func(end string) bool { return strings.HasSuffix(text, end) })
}

// withoutLogPrefix returns a line's message, without the time that Ginkgo puts after it.
func withoutLogPrefix(text string) string {
	const longestPrefix = 200
	prefix := ""
	if head := text[:min(len(text), longestPrefix)]; strings.Contains(head, ":") {
		prefix = logPrefix.FindString(head)
	}
	text = text[len(prefix):]
	if strings.HasSuffix(prefix, `msg="`) {
		text = strings.ReplaceAll(strings.TrimSuffix(text, `"`), `\"`, `"`)
	}
	if at := strings.LastIndex(text, " @ "); at >= 0 && !ginkgoTime(text[at:]).IsZero() {
		text = strings.TrimSpace(text[:at])
		// With -vv, and in reports, a source position stands before the time.
		if before, position, ok := strings.Cut(text, " - "); ok && sourceLocation.MatchString(position) {
			text = before
		}
	}
	return text
}

// commandText undoes the quoting with which a command was logged.
func commandText(text string) string {
	if program, args, ok := strings.Cut(text, " with args ["); ok {
		return program + " " + strings.TrimSuffix(args, "]")
	}
	for _, closing := range []string{`"`, `'`, "]"} {
		if strings.HasSuffix(text, closing) && (strings.Count(text, closing)-strings.Count(text, `\`+closing))%2 == 1 {
			return strings.ReplaceAll(strings.TrimSuffix(text, closing), `\"`, `"`)
		}
	}
	return text
}

// noteCommand takes a command that the test ran.
func (r *testRun) noteCommand(line Line) {
	if line.Text == r.command.Text || !containsAny(line.Text, "kubectl ", "oc ", "helm ", "flux ", "curl ", "wget ", "make ") {
		return
	}
	c := parseCommand(line.Text)
	r.command, r.namespace, r.recent = kept(line), "", r.recent[:0]
	for _, r.namespace = range c.namespaces {
		r.use(line, Ref{Namespace: r.namespace})
	}
	r.use(line, c.targets...)
}

// noteNamespace takes the namespace from a line that says the test made or removed one. That holds of its cleanup too.
func (r *testRun) noteNamespace(text string) {
	if match := matchIf(containsAny(text, "amespace", "NAMESPACE: ", "delete ns "), namespaceNotice, text); match != nil {
		r.addNamespace(match[1] + match[2] + match[3])
	}
}

func (r *testRun) use(line Line, refs ...Ref) {
	for _, ref := range refs {
		if ref.Kind == "Namespace" {
			ref.Namespace = ""
		}
		if ref.Name == "" {
			// A listing uses its namespace, and no object in particular.
			ref.Kind = ""
		}
		if ref != (Ref{}) && len(r.uses) < maxUses && !slices.ContainsFunc(r.uses, func(u use) bool { return u.Ref == ref }) {
			r.uses = append(r.uses, use{ref, line.Number})
		}
	}
}

// inherit gives a subtest what its parent had set up.
func (r *testRun) inherit(parent *testRun) {
	r.uses, r.Namespaces = slices.Clone(parent.uses), slices.Clone(parent.Namespaces)
}

// result returns the test with what it used. What comes after the line at which it failed is diagnostics, and is left out.
func (r *testRun) result() Test {
	test := r.Test
	test.Namespaces, test.Used = slices.Clone(test.Namespaces), nil
	for _, u := range r.uses {
		if r.Failed && r.Complaint.Kind != Exited && u.line > max(r.Complaint.Line.Number, r.Complaint.Command.Number) {
			continue
		}
		test.addNamespace(u.Namespace)
		if u.Kind == "Namespace" {
			test.addNamespace(u.Name)
		}
		if u.Kind != "" {
			test.Used = addRefs(test.Used, u.Ref)
		}
	}
	return test
}

func (t *Test) addNamespace(name string) {
	if name != "" && !slices.Contains(t.Namespaces, name) {
		t.Namespaces = appendNew(t.Namespaces, maxNamespaces, clip(name))
	}
}

// recover turns a failure into one that a later attempt made good.
func (t *Test) recover() {
	t.Retried, t.Failed, t.Assertion, t.WaitedFor = true, false, nil, nil
}

// matchIf spares a pattern the lines that a cheaper test has ruled out.
func matchIf(worthTrying bool, pattern *lazyregexp.Regexp, text string) []string {
	if !worthTrying {
		return nil
	}
	return pattern.FindStringSubmatch(text)
}
