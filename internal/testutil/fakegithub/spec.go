package fakegithub

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"
)

// specRouter is nil where GitHub's OpenAPI description is not beside the repository.
var specRouter = sync.OnceValues(func() (routers.Router, error) {
	_, here, _, _ := runtime.Caller(0)
	data, err := os.ReadFile(filepath.Join(filepath.Dir(here), "../../../../shared/notes/github/openapi.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	doc, err := openapi3.NewLoader().LoadFromData(data)
	if err != nil {
		return nil, err
	}
	doc.Servers = nil
	return gorillamux.NewRouter(doc)
})

// checkAgainstSpec checks an exchange, if the description has its operation.
func checkAgainstSpec(original *http.Request, body []byte, reply *httptest.ResponseRecorder) error {
	router, err := specRouter()
	if router == nil {
		return err
	}
	r := asDescribed(original, body)
	route, params, _ := router.FindRoute(r)
	if route == nil {
		return nil
	}
	request := &openapi3filter.RequestValidationInput{Request: r, PathParams: params, Route: route, Options: &openapi3filter.Options{
		AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, SkipSettingDefaults: true,
	}}
	if err := openapi3filter.ValidateRequest(r.Context(), request); err != nil {
		return err
	}
	return openapi3filter.ValidateResponse(r.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: request, Status: reply.Code, Header: reply.Header(), Body: io.NopCloser(bytes.NewReader(reply.Body.Bytes())),
	})
}

// asDescribed rewrites the three valid forms of request that the description leaves out.
func asDescribed(original *http.Request, body []byte) *http.Request {
	r := original.Clone(original.Context())
	query := r.URL.Query()
	if from, _, isRange := strings.Cut(query.Get("created"), ".."); isRange {
		query.Set("created", from)
		r.URL.RawQuery = query.Encode()
	}
	if head, file, ok := strings.Cut(r.URL.Path, "/contents/"); ok {
		r.URL.RawPath = head + "/contents/" + strings.ReplaceAll(file, "/", "%2F")
	}
	if bytes.HasPrefix(body, []byte("[")) {
		body = []byte(`{"labels":` + string(body) + "}")
	}
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	if len(body) == 0 {
		r.Body = http.NoBody
	}
	return r
}
