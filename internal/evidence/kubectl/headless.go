package kubectl

import (
	"strings"
	"unicode"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// headlessShapes recognise the rows of tables that have lost their header. Each pattern is matched
// against the cells joined by tabs, and has a group for the namespace and then for each column.
var headlessShapes = []struct {
	columns string
	pattern *lazyregexp.Regexp
}{
	{"LAST SEEN,TYPE,REASON,OBJECT,SUBOBJECT,SOURCE,MESSAGE,FIRST SEEN,COUNT,NAME",
		shape(`(<age>)\t(Normal|Warning)\t(\S+)\t([\w.]+/\S*)\t(?:(spec\.\S+)\t)?(?:([^\t]+)\t)?(.+)\t(<age>)\t(\d+)\t(\S+)`)},
	{"LAST SEEN,TYPE,REASON,OBJECT,MESSAGE", shape(`(<age>(?: \(x\d+ over <age>\))?)\t(Normal|Warning)\t(\S+)\t([\w.]+/\S*)(?:\t(.*))?`)},
	{"NAME,READY,STATUS,RESTARTS,AGE,IP,NODE",
		shape(`(<name>)\t(\d+/\d+)\t([A-Z]\S+)\t(\d+(?: \(<age> ago\))?)\t(<age>)(?:\t([\da-f.:]+|<none>)\t(\S+))?(?:\t.*)?`)},
	{"NAME,READY,UP-TO-DATE,AVAILABLE,AGE", shape(`(<name>)\t(\d+/\d+)\t(\d+)\t(\d+)\t(<age>)(?:\t.*)?`)},
	{"NAME,STATUS,ROLES,AGE,VERSION", shape(`(<name>)\t((?:Ready|NotReady|Unknown)\S*)\t(\S+)\t(<age>)\t(v\d\S+)(?:\t.*)?`)},
	{"NAME,TYPE,CLUSTER-IP,EXTERNAL-IP,PORT(S),AGE",
		shape(`(<name>)\t(ClusterIP|NodePort|LoadBalancer|ExternalName)\t(\S+)\t(\S+)\t(\S+)\t(<age>)(?:\t.*)?`)},
}

func shape(pattern string) *lazyregexp.Regexp {
	parts := strings.NewReplacer("<age>", `(?:(?:\d+[ydhms])+|<unknown>|<invalid>)`, "<name>", `[a-z0-9][a-z0-9./-]*`)
	return lazyregexp.New(`^(?:([a-z0-9-]+)\t)?` + parts.Replace(pattern) + `$`)
}

// headlessRow returns nil for a line that is not a row of a known table.
func headlessRow(l line) *field {
	if l.text == "" || l.text[0] == ' ' || unicode.IsUpper(rune(l.text[0])) || !strings.Contains(l.text, "  ") && !strings.Contains(l.text, "\t") {
		return nil
	}
	if row := warningRow(l); row != nil {
		return row
	}
	joined := gap.ReplaceAllString(l.text, "\t")
	for _, s := range headlessShapes {
		if cells := s.pattern.FindStringSubmatch(joined); cells != nil {
			for i, cell := range cells {
				cells[i] = strings.ReplaceAll(cell, "\t", "  ")
			}
			return newRow(l, strings.Split(columnOfNamespace+","+s.columns, ","), cells[1:])
		}
	}
	return nil
}
