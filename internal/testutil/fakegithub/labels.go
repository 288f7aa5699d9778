package fakegithub

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

// Label is a label of the repository.
type Label struct {
	Name, Color, Description string
}

// Labels returns the repository's labels.
func (s *Server) Labels() []Label {
	defer s.lock()()
	return slices.Clone(s.labels)
}

func (s *Server) findLabel(name string) int {
	return slices.IndexFunc(s.labels, func(l Label) bool { return strings.EqualFold(l.Name, name) })
}

func (s *Server) renderLabel(name string) object {
	l := s.labels[s.findLabel(name)]
	return linked(object{"id": 1, "name": l.Name, "color": l.Color, "description": orNull(l.Description), "default": false, "archived_at": nil, "archived_by": nil}, "url")
}

// label puts a label on an issue, and creates it if it is new.
func (s *Server) label(i *Issue, actor, name string) {
	if s.findLabel(name) < 0 {
		s.labels = append(s.labels, Label{Name: name, Color: "ededed"})
	}
	if !i.HasLabel(name) {
		i.Labels, i.Updated = append(i.Labels, s.labels[s.findLabel(name)].Name), s.now()
		i.events = append(i.events, event{kind: "labeled", actor: actor, label: name, time: s.now()})
	}
}

func (s *Server) unlabel(i *Issue, actor, name string) {
	i.Labels, i.Updated = slices.DeleteFunc(i.Labels, func(label string) bool { return strings.EqualFold(label, name) }), s.now()
	i.events = append(i.events, event{kind: "unlabeled", actor: actor, label: name, time: s.now()})
}

func (s *Server) getLabel(c call) (int, any) {
	if s.findLabel(c.PathValue("name")) < 0 {
		return notFound()
	}
	return http.StatusOK, s.renderLabel(c.PathValue("name"))
}

func (s *Server) createLabel(c call) (int, any) {
	var label Label
	s.check(json.Unmarshal(c.body, &label))
	if s.findLabel(label.Name) >= 0 {
		return http.StatusUnprocessableEntity, object{
			"message": "Validation Failed", "documentation_url": "https://docs.github.com/rest",
			"errors": []object{{"resource": "Label", "field": "name", "code": "already_exists"}},
		}
	}
	s.labels = append(s.labels, label)
	return http.StatusCreated, s.renderLabel(label.Name)
}

func (s *Server) addLabels(c call, i *Issue) (int, any) {
	var names []string
	s.check(json.Unmarshal(c.body, &names))
	for _, name := range names {
		s.label(i, s.settings.Login, name)
	}
	return http.StatusOK, renderAll(i.Labels, s.renderLabel)
}

func (s *Server) removeLabel(c call, i *Issue) (int, any) {
	if !i.HasLabel(c.PathValue("name")) {
		return refuse(http.StatusNotFound, "Label does not exist")
	}
	s.unlabel(i, s.settings.Login, c.PathValue("name"))
	return http.StatusOK, renderAll(i.Labels, s.renderLabel)
}
