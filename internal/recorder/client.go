package recorder

import (
	"context"
	"errors"
	"net/url"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

// probeLimit is how long an API server may take over one object before it counts as unreachable.
const probeLimit = 5 * time.Second

// client reads from one API server.
// It decodes objects itself, in one pass. The dynamic client takes several, which at fifty changes a second is a twentieth of a core.
type client struct {
	rest   *rest.RESTClient
	access *access
}

func (r *Recorder) newClient(access *access) (*client, error) {
	config := dynamic.ConfigFor(access.config)
	config.UserAgent = "flaketriage/" + r.options.Version
	config.WarningHandler = rest.NoWarnings{}
	// The recorder bounds its requests itself. The default of five a second would take a quarter of a minute to start.
	config.QPS = -1
	config.Dial = dialPaced
	if config.ExecProvider != nil {
		// The terminal is the command's.
		config.ExecProvider.StdinUnavailable = true
	}
	r.secrets.learn(config.BearerToken)
	r.secrets.learn(config.Password)
	raw, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, err
	}
	return &client{rest: raw, access: access}, nil
}

// get reads the JSON at a path, in one attempt.
func (c *client) get(ctx context.Context, path string, into any) error {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	return decode(c.rest.Get().AbsPath(path).MaxRetries(0).Do(ctx), into)
}

// collection returns a request for the objects of a kind, in one namespace or, for "", in all.
func (c *client) collection(r resource, namespace string) *rest.Request {
	prefix := "/apis/" + r.Group
	if r.Group == "" {
		prefix = "/api"
	}
	return c.rest.Get().AbsPath(prefix, r.version).NamespaceIfScoped(namespace, namespace != "").Resource(r.Resource)
}

func decode(result rest.Result, into any) error {
	if err := result.Error(); err != nil {
		return err
	}
	body, _ := result.Raw()
	return json.Unmarshal(body, into)
}

// probe reads one object, which takes both the API server and its storage.
// It returns what tells this cluster from another at the same address, or "" if that may not be read.
func (c *client) probe(ctx context.Context) (identity string, err error) {
	var namespace struct {
		Metadata struct {
			UID string `json:"uid"`
		} `json:"metadata"`
	}
	err = c.get(ctx, "/api/v1/namespaces/kube-system", &namespace)
	if apierrors.IsForbidden(err) || apierrors.IsNotFound(err) || apierrors.IsTooManyRequests(err) {
		return "", nil
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return "", errors.New("no answer within " + probeLimit.String() + " (context deadline exceeded)")
	}
	return namespace.Metadata.UID, plainError(err)
}

// plainError leaves out the address of the recorder's own request, which says nothing about the fault.
func plainError(err error) error {
	if request, ok := errors.AsType[*url.Error](err); ok {
		return request.Err
	}
	return err
}
