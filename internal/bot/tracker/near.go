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
	fillerWords = strings.Fields(`
		actual after all are as assertion at be been before but by can condition context could deadline did does equal err error
		errors exceeded expect expected fail failed fails failure false found from get got has have if into its must nil no not or
		out that then this timed timeout true unexpected wait waiting want wanted was were when while will works`)
	// harnessWords name the code that all of a suite's tests use.
	harnessWords = strings.Fields(`
		client clients env fixture fixtures framework harness helper kind shared support testdata testing testutil testutils wait
		conftest`)
	testFolders = strings.Fields(`e2e test tests integration`)
)

// subsystems ties the words of rules' ids to the usual names of the folders that hold that part of a platform. A snapshot
// often shows only the victim of a network or a storage fault.
var subsystems = []struct{ ruleWords, folders string }{
	{"cni datapath addresses balancer coredns resolved", "cni network networking cilium calico kubeovn ovn flannel multus antrea"},
	{"balancer coredns resolved", "metallb coredns"},
	{"storage volume claim bucket", "storage csi cosi linstor piraeus drbd ceph rook longhorn openebs"},
	{"kcp apiserver bootstrap join serial paced", "capi kubeadm kamaji"},
	{"guest import", "kubevirt cdi talos"},
	{"helm source", "flux fluxcd"},
}

// Near finds a changed path that may affect a cause, by looser signs than Touches takes. Sources are the files of its tests.
func Near(c config.Config, changed []string, cause verdict.Cause, sources []string) string {
	folders, mentioned := foldersAtFault(cause), mentionedByTests(cause, sources)
	for _, file := range withoutDocuments(changed) {
		inFolder := sharesAny(stems(path.Dir(file)), folders)
		isMentioned := sharesAny(stems(withoutExtension(file)), mentioned)
		isShared := cause.Complaint && (isHarness(file, sources) || matchesAny(c.SharedPaths, file))
		if inFolder || isMentioned || isShared {
			return file
		}
	}
	return ""
}

// foldersAtFault returns the words that may name the folder of the part at fault: those of its subsystem and of the deciding quotation.
func foldersAtFault(cause verdict.Cause) (folders []string) {
	ruleWords := strings.Split(cause.Rule, "-")
	for _, subsystem := range subsystems {
		if sharesAny(ruleWords, strings.Fields(subsystem.ruleWords)) {
			folders = append(folders, stems(subsystem.folders)...)
		}
	}
	if len(cause.Evidence) > 0 {
		folders = append(folders, stems(cause.Evidence[0].Text)...)
	}
	return append(folders, stems(ruleWords[0])...)
}

// mentionedByTests returns the words of a cause's tests and of their message. With no chain to go by, any may name what the tests use.
func mentionedByTests(cause verdict.Cause, sources []string) []string {
	if len(cause.Chain) > 0 || cause.Class == verdict.Infrastructure {
		return nil
	}
	mentioned := stems(cause.Key + " " + strings.Join(cause.Tests, " "))
	for _, source := range sources {
		mentioned = append(mentioned, stems(withoutExtension(path.Base(source)))...)
	}
	return mentioned
}

func sharesAny(a, b []string) bool {
	return slices.ContainsFunc(a, func(word string) bool { return slices.Contains(b, word) })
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
