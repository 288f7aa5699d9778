package fakegithub

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
)

// Fault is a way for a request to fail.
type Fault string

// The faults. Only LostReply lets a write take effect.
const (
	NoFault     Fault = ""
	ServerError Fault = "500"
	BadGateway  Fault = "502"
	// SecondaryLimit and TooManyRequests carry Retry-After.
	SecondaryLimit  Fault = "403"
	TooManyRequests Fault = "429"
	// TooQuickly is the 422 for writing too fast.
	TooQuickly Fault = "422"
	// Hang never answers.
	Hang Fault = "hang"
	// Cut drops the connection before doing anything.
	Cut Fault = "cut"
	// LostReply does what was asked, and drops the connection halfway through the answer.
	LostReply Fault = "lost-reply"
)

// Faults lists the ways in which any request can fail.
func Faults() []Fault {
	return []Fault{ServerError, BadGateway, SecondaryLimit, TooManyRequests, Hang, Cut, LostReply}
}

// Intercept has decide called before each request to either host, to choose its fate. It may call the server's
// methods, to change the repository in mid-run. Nil ends the interception.
func (s *Server) Intercept(decide func(Request) Fault) {
	defer s.lock()()
	s.faults = decide
}

func (s *Server) withFaults(w http.ResponseWriter, r *http.Request, storage bool, serve func(*httptest.ResponseRecorder)) {
	request := Request{r.Method, r.URL.Path, r.URL.RawQuery, storage}
	s.mu.Lock()
	s.requests = append(s.requests, request)
	decide := s.faults
	s.mu.Unlock()
	fault := NoFault
	if decide != nil {
		fault = decide(request)
	}
	switch fault {
	case ServerError, BadGateway:
		status, _ := strconv.Atoi(string(fault))
		http.Error(w, "<html><h1>Unicorn!</h1></html>", status)
	case SecondaryLimit, TooManyRequests:
		status, _ := strconv.Atoi(string(fault))
		w.Header().Set("Retry-After", "1")
		http.Error(w, `{"message":"You have exceeded a secondary rate limit."}`, status)
	case TooQuickly:
		const detail = `{"resource":"IssueComment","code":"abuse","field":"base","message":"was submitted too quickly"}`
		http.Error(w, `{"message":"Validation Failed","errors":[`+detail+`]}`, http.StatusUnprocessableEntity)
	case Hang:
		<-r.Context().Done()
	case Cut:
		panic(http.ErrAbortHandler)
	case NoFault, LostReply:
		reply := httptest.NewRecorder()
		serve(reply)
		send(w, reply, fault == LostReply)
	}
}

func send(w http.ResponseWriter, reply *httptest.ResponseRecorder, cut bool) {
	body := reply.Body.Bytes()
	if cut && len(body) == 0 {
		panic(http.ErrAbortHandler)
	}
	maps.Copy(w.Header(), reply.Header())
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(reply.Code)
	if cut {
		_, _ = w.Write(body[:len(body)/2])
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	}
	_, _ = w.Write(body)
}
