package testlog

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence/kinds"
	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var (
	// toolCall matches a program that is understood, and its arguments up to the shell's next operator.
	toolCall = lazyregexp.New(`(?:^|[\s/("'` + "`" + `])(kubectl|oc|helm|flux|curl|wget|nc|grpcurl|nslookup|dig)` +
		`((?: +(?:'[^']*'|"[^"]*"|\{[^}]*\}|[^\s;|&<>)])+)+)`)
	shellWord   = lazyregexp.New(`(?:'[^']*'|"[^"]*"|\S)+`)
	plainName   = lazyregexp.New(`^[a-zA-Z0-9][-\w.:]*$`)
	redirection = lazyregexp.New(` \d?>+&?\s*[^\s;|&']+`)
	batsQuote   = lazyregexp.New("^`(.*)' failed.*")
	// timeLimit matches timeout(1) as the first word of a command.
	timeLimit   = lazyregexp.New(`^timeout (?:-[sk] \S+ |-\S+ )*(\d[\d.]*[smh]?) `)
	pollingLoop = lazyregexp.New(`\b(?:until|while) |^(?:retry|wait_|eventually)\w* `)

	flagsOfValue = strings.Fields(`-n --namespace --for --timeout -l --selector --field-selector -o --output -f --filename -k -c
		--container --kubeconfig --context --kube-context --request-timeout --revision --as --sort-by --raw -p --patch --type --server -s
		--replicas --image --tail --since --from --from-literal --from-file --port --template --subresource
		--set --set-string --set-json --set-file --values --version --repo --post-renderer --description --history-max`)
	// objectVerbs are the verbs of kubectl that take objects, with the number of words that come before those.
	objectVerbs = map[string]int{
		"wait": 1, "get": 1, "describe": 1, "delete": 1, "patch": 1, "label": 1, "annotate": 1, "scale": 1, "expose": 1,
		"create": 1, "taint": 1, "autoscale": 1, "rollout": 2, "set": 2,
	}
	podVerbs  = []string{"exec", "logs", "run", "port-forward", "attach", "debug"}
	nodeVerbs = []string{"drain", "cordon", "uncordon"}
)

// command is what a shell command does to a cluster.
type command struct {
	targets    []Ref
	namespaces []string
	selector   string
	release    Ref
	addresses  []string
	waits      bool
	// waitsFor is spelled as Complaint.For is.
	waitsFor string
	timeout  time.Duration
}

// arguments are those of one call, without their quotes.
type arguments struct {
	words []string
	flags map[string]string
}

func parseCommand(text string) command {
	text = redirection.ReplaceAllLiteralString(batsQuote.ReplaceAllString(clip(text), "$1"), "")
	var c command
	for _, call := range toolCall.FindAllStringSubmatch(text, maxCommands) {
		switch program, args := call[1], splitArguments(call[2]); program {
		case "kubectl", "oc":
			c.readKubectl(args)
			if _, inner, ok := strings.Cut(call[2], " -- "); ok {
				c.addresses = appendNew(c.addresses, maxAddresses, parseCommand(inner).addresses...)
			}
		case "helm":
			c.readHelm(args)
		case "flux":
			c.readFlux(args)
		default:
			c.addresses = appendNew(c.addresses, maxAddresses, addressesInCall(program, shellWord.FindAllString(call[2], -1))...)
		}
	}
	c.waits = c.waits || pollingLoop.MatchString(text)
	if match := timeLimit.FindStringSubmatch(text); match != nil {
		c.waits, c.timeout = true, duration(match[1])
	}
	return c
}

func splitArguments(text string) arguments {
	args := arguments{flags: map[string]string{}}
	words := shellWord.FindAllString(text, -1)
	for i := 0; i < len(words) && words[i] != "--"; i++ {
		word := unquoteWord(words[i])
		if !strings.HasPrefix(word, "-") {
			args.words = append(args.words, word)
			continue
		}
		flag, value, joined := strings.Cut(word, "=")
		switch {
		case len(flag) > len("-n") && slices.Contains([]string{"-n", "-l"}, flag[:2]):
			flag, value = word[:2], word[2:]
		case !joined && slices.Contains(flagsOfValue, flag) && i+1 < len(words):
			i++
			value = words[i]
		}
		args.flags[flag] = unquoteWord(value)
	}
	return args
}

func unquoteWord(word string) string { return strings.Trim(word, `'"`) }

func (a arguments) namespace() string { return literal(cmp.Or(a.flags["-n"], a.flags["--namespace"])) }

func (a arguments) has(flags ...string) bool {
	return slices.ContainsFunc(flags, func(flag string) bool {
		value, ok := a.flags[flag]
		return ok && value != "false"
	})
}

func (c *command) addNamespace(name string) {
	if name != "" {
		c.namespaces = appendNew(c.namespaces, maxNamespaces, name)
	}
}

func (c *command) readKubectl(args arguments) {
	namespace, words := args.namespace(), args.words
	c.addNamespace(namespace)
	if len(words) == 0 {
		return
	}
	verb := words[0]
	if selector := cmp.Or(args.flags["-l"], args.flags["--selector"]); !strings.Contains(selector, "$") {
		c.selector = cmp.Or(c.selector, strings.Clone(selector))
	}
	switch skipped, takesObjects := objectVerbs[verb]; {
	case verb == "create" && len(words) > 3 && (words[1] == "secret" || words[1] == "service"):
		c.addTargets(namespace, []string{words[1], words[3]})
	case takesObjects && len(words) > skipped:
		c.addTargets(namespace, words[skipped:])
	case slices.Contains(podVerbs, verb) && len(words) > 1 && strings.Contains(words[1], "/"):
		c.addTargets(namespace, words[1:2])
	case slices.Contains(podVerbs, verb):
		c.addTargets(namespace, append([]string{"pod"}, words[1:min(len(words), 2)]...))
	case slices.Contains(nodeVerbs, verb) && len(words) > 1:
		c.addTargets("", []string{"node", path.Base(words[1])})
	}
	switch {
	case verb == "wait":
		limit, given := args.flags["--timeout"]
		if !given {
			limit = "30s"
		}
		c.wait(strings.NewReplacer(`'`, "", `"{`, "{", `}"`, "}").Replace(args.flags["--for"]), duration(limit))
	case verb == "rollout" && slices.Contains(words, "status"):
		c.wait("rollout", duration(args.flags["--timeout"]))
	case verb == "delete" && args.has("--timeout"):
		c.wait("delete", duration(args.flags["--timeout"]))
	}
}

func (c *command) wait(condition string, timeout time.Duration) {
	c.waits, c.waitsFor, c.timeout = true, strings.Clone(condition), timeout
}

// toolTimeout is how long Helm and Flux wait unless they are told otherwise.
const toolTimeout = "5m"

func (c *command) readHelm(args arguments) {
	verbs := []string{"install", "upgrade", "test", "rollback", "uninstall", "delete"}
	if len(args.words) < 2 || !slices.Contains(verbs, args.words[0]) {
		return
	}
	c.addNamespace(args.namespace())
	c.release = Ref{Namespace: args.namespace(), Name: literal(args.words[1])}
	// Even without --wait, Helm waits for hooks.
	c.timeout = duration(cmp.Or(args.flags["--timeout"], toolTimeout))
	c.waits = args.has("--wait", "--atomic", "--rollback-on-failure")
}

func (c *command) readFlux(args arguments) {
	words := args.words
	if len(words) < 3 || !slices.Contains([]string{"reconcile", "create", "resume"}, words[0]) {
		return
	}
	sources := map[string]string{"git": "gitrepo", "oci": "ocirepo", "helm": "helmrepo", "chart": "helmchart", "bucket": "bucket"}
	if words = words[1:]; words[0] == "source" {
		words = append([]string{sources[words[1]]}, words[2:]...)
	}
	namespace := cmp.Or(args.namespace(), "flux-system")
	c.addNamespace(namespace)
	c.addTargets(namespace, words)
	c.wait("condition=Ready", duration(cmp.Or(args.flags["--timeout"], toolTimeout)))
}

// addTargets reads "kind/name…" or "kind[,kind] [name…]".
func (c *command) addTargets(namespace string, words []string) {
	add := func(resource, name string) {
		if literal(resource) != "" && resource != "all" {
			c.targets = addRefs(c.targets, newRef(resource, namespace, literal(name)))
		}
	}
	if strings.Contains(words[0], "/") {
		for _, word := range words {
			if resource, name, ok := strings.Cut(word, "/"); ok && !strings.Contains(name, "=") {
				add(resource, name)
			}
		}
		return
	}
	for resource := range strings.SplitSeq(words[0], ",") {
		add(resource, "")
		for _, name := range words[1:] {
			if !strings.HasSuffix(name, "-") {
				add(resource, name)
			}
		}
	}
}

// newRef names an object by any spelling of its kind.
func newRef(resource, namespace, name string) Ref {
	if kinds.Lookup(resource).ClusterScoped {
		namespace = ""
	}
	return Ref{Kind: strings.Clone(kinds.Guess(resource)), Namespace: strings.Clone(namespace), Name: strings.Clone(name)}
}

// literal returns word if it is a name, and "" if it is left to the shell to expand.
func literal(word string) string {
	if plainName.MatchString(word) {
		return strings.Clone(word)
	}
	return ""
}

// duration reads "90s", "2m0s" or a bare number of seconds; anything else is zero.
func duration(text string) time.Duration {
	if parsed, err := time.ParseDuration(text); err == nil {
		return max(parsed, 0)
	}
	return seconds(text)
}

func waitsForObjects(text string) bool {
	return containsAny(text, "kubectl", "oc ") && containsAny(text, " wait ", " rollout status ", "until ") ||
		strings.Contains(text, "helm ") && containsAny(text, " install ", " upgrade ", " test ")
}
