package recorder

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

// probeLimit is how long an API server may take over one object before it counts as unreachable.
const probeLimit = 5 * time.Second

// client reads from one API server.
type client struct {
	// Watches and logs are paced. What must not wait goes by prompt.
	prompt, watches, logs *rest.RESTClient
	access                *access
}

func (r *Recorder) newClient(access *access) (*client, error) {
	config := dynamic.ConfigFor(access.config)
	config.UserAgent = "flaketriage/" + r.options.Version
	config.WarningHandler = rest.NoWarnings{}
	// The recorder bounds its requests itself. The default of five a second would take a quarter of a minute to start.
	config.QPS = -1
	if config.ExecProvider != nil {
		// The terminal is the command's.
		config.ExecProvider.StdinUnavailable = true
	}
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return tokenLearner{next, r.secrets} })
	r.secrets.learn(config.Password)
	prompt, promptErr := pacedClient(*config, 0)
	watches, watchesErr := pacedClient(*config, watchPace)
	logs, logsErr := pacedClient(*config, logPace)
	return &client{prompt: prompt, watches: watches, logs: logs, access: access}, cmp.Or(promptErr, watchesErr, logsErr)
}

// tokenLearner has each token masked that the recorder sends, also one from a plugin or from a file that is renewed.
type tokenLearner struct {
	next    http.RoundTripper
	secrets *secrets
}

func (l tokenLearner) RoundTrip(request *http.Request) (*http.Response, error) {
	_, token, _ := strings.Cut(request.Header.Get("Authorization"), " ")
	l.secrets.learn(token)
	return l.next.RoundTrip(request)
}

// get reads the JSON at a path, in one attempt.
func (c *client) get(ctx context.Context, path string) (gjson.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	return parseAnswer(c.prompt.Get().AbsPath(path).MaxRetries(0).Do(ctx))
}

func (c *client) decode(ctx context.Context, path string, into any) error {
	answer, err := c.get(ctx, path)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(answer.Raw), into)
}

// collection returns a request for the objects of a kind, in one namespace or, for "", in all.
func collection(through *rest.RESTClient, r resource, namespace string) *rest.Request {
	prefix := "/apis/" + r.Group
	if r.Group == "" {
		prefix = "/api"
	}
	return through.Get().AbsPath(prefix, r.version).NamespaceIfScoped(namespace, namespace != "").Resource(r.Resource)
}

func parseAnswer(result rest.Result) (gjson.Result, error) {
	if err := result.Error(); err != nil {
		return gjson.Result{}, err
	}
	body, _ := result.Raw()
	if !gjson.ValidBytes(body) {
		return gjson.Result{}, errors.New("the answer is not JSON")
	}
	return gjson.ParseBytes(body), nil
}

// probe reads one object, which takes both the API server and its storage.
// It returns what tells this cluster from another at the same address, or "" if that may not be read.
func (c *client) probe(ctx context.Context) (identity string, err error) {
	namespace, err := c.get(ctx, "/api/v1/namespaces/kube-system")
	if apierrors.IsForbidden(err) || apierrors.IsNotFound(err) || apierrors.IsTooManyRequests(err) {
		return "", nil
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return "", errors.New("no answer within " + probeLimit.String() + " (context deadline exceeded)")
	}
	return stringAt(namespace, "metadata.uid"), plainError(err)
}

// isPluginFailure reports whether a credential plugin failed, or gave what the API server refuses. Each request then runs it again.
func (a *access) isPluginFailure(err error) bool {
	return a.config.ExecProvider != nil && (apierrors.IsUnauthorized(err) || strings.Contains(err.Error(), "getting credentials"))
}

// plainError leaves out the address of the recorder's own request, which says nothing about the fault.
func plainError(err error) error {
	if request, ok := errors.AsType[*url.Error](err); ok {
		return request.Err
	}
	return err
}
