package fakegithub

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

// Without the description the fake checks nothing, and this test is what says so.
func TestExchangesAreCheckedAgainstTheOpenAPIDescription(t *testing.T) {
	router, err := specRouter()
	if err != nil {
		t.Fatal(err)
	}
	if router == nil {
		t.Skip("GitHub's OpenAPI description is not at hand, so no test checks the fake's requests and replies against it")
	}
	reply := httptest.NewRecorder()
	reply.Header().Set("Content-Type", "application/json")
	_, _ = reply.WriteString(`{"number": "one"}`)
	if checkAgainstSpec(httptest.NewRequest(http.MethodGet, "/repos/"+Repo+"/issues/1", nil), nil, reply) == nil {
		t.Error("an issue whose number is a word was accepted")
	}
}
