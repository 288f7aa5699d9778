package tracker

import (
	"path"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/config"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

var (
	// fillerWords are in the names and the messages of all tests.
	fillerWords = strings.Fields(`actual after all are as assertion at be been before but by can condition context could deadline did does equal err
		error errors exceeded expect expected fail failed fails failure false found from get got has have if into its must nil no not or out
		that then this timed timeout true unexpected wait waiting want wanted was were when while will works`)
	// harnessWords name the code that all of a suite's tests use.
	harnessWords = strings.Fields(`client clients env fixture fixtures framework harness helper kind shared support testdata testing
		testutil testutils wait conftest`)
	testFolders = strings.Fields(`e2e test tests integration`)
)

// Near finds a changed path that may affect a cause, by looser signs than Touches takes. Sources are the files of its tests.
func Near(c config.Config, changed []string, cause verdict.Cause, sources []string) string {
	// A rule's id begins with the part at fault, as in cni-ip-conflict.
	part, _, _ := strings.Cut(cause.Rule, "-")
	// With no chain to go by, whatever the test or its message mentions may be what it uses.
	var mentioned []string
	if len(cause.Chain) == 0 && cause.Class != verdict.Infrastructure {
		mentioned = stems(cause.Key + " " + strings.Join(cause.Tests, " "))
		for _, source := range sources {
			mentioned = append(mentioned, stems(withoutExtension(path.Base(source)))...)
		}
	}
	for _, file := range withoutDocuments(changed) {
		inPart := slices.ContainsFunc(words(part), func(word string) bool { return slices.Contains(words(path.Dir(file)), word) })
		isMentioned := slices.ContainsFunc(stems(withoutExtension(file)), func(stem string) bool { return slices.Contains(mentioned, stem) })
		isShared := cause.Complaint && (isHarness(file, sources) || matchesAny(c.SharedPaths, file))
		if inPart || isMentioned || isShared {
			return file
		}
	}
	return ""
}

// stems returns the telling words of a text, without their plural endings.
func stems(text string) (kept []string) {
	for _, word := range words(text) {
		if len(word) > 2 && !slices.Contains(fillerWords, word) {
			kept = append(kept, strings.TrimSuffix(word, "s"))
		}
	}
	return kept
}

// isHarness reports whether a file belongs with the tests, and is not itself another test.
func isHarness(file string, sources []string) bool {
	isHarnessWord := func(word string) bool { return slices.Contains(harnessWords, word) }
	namesNothing := !slices.ContainsFunc(words(withoutExtension(path.Base(file))), func(word string) bool { return !isHarnessWord(word) })
	folder := path.Dir(file)
	if slices.ContainsFunc(sources, func(source string) bool { return folder != "." && samePath(path.Dir(source), folder) }) {
		return namesNothing || !strings.Contains(strings.ToLower(path.Base(file)), "test")
	}
	parts := strings.FieldsFunc(strings.ToLower(withoutExtension(file)), func(r rune) bool { return strings.ContainsRune("/-", r) })
	if !slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(testFolders, part) }) {
		return false
	}
	folderWords := words(folder)
	return slices.ContainsFunc(folderWords, isHarnessWord) || (namesNothing && len(folderWords) == 0)
}
