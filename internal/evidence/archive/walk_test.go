package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mholt/archiver/v4"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// tarOf takes names and contents in turn. A header may stand for a name, and then has no content.
func tarOf(members ...any) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for i := 0; i < len(members); i++ {
		if header, ok := members[i].(*tar.Header); ok {
			check(w.WriteHeader(header))
			continue
		}
		content := members[i+1].(string)
		check(w.WriteHeader(&tar.Header{Name: members[i].(string), Size: int64(len(content))}))
		must(io.WriteString(w, content))
		i++
	}
	check(w.Close())
	return out.String()
}

func zipOf(namesAndContents ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for pair := range slices.Chunk(namesAndContents, 2) {
		must(io.WriteString(must(w.Create(pair[0])), pair[1]))
	}
	check(w.Close())
	return out.String()
}

func rawZipOf(header zip.FileHeader, content string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	header.CompressedSize64, header.UncompressedSize64 = uint64(len(content)), uint64(len(content))
	must(io.WriteString(must(w.CreateRaw(&header)), content))
	check(w.Close())
	return out.String()
}

func packed(format archiver.Compressor, content string) string {
	var out bytes.Buffer
	w := must(format.OpenWriter(&out))
	must(io.WriteString(w, content))
	check(w.Close())
	return out.String()
}

func gz(content string) string { return packed(archiver.Gz{}, content) }

// noise does not compress.
func noise(size int) string {
	data := make([]byte, size)
	must(rand.NewChaCha8([32]byte{}).Read(data))
	return string(data)
}

// write takes names and contents in turn, and returns the paths.
func write(tb testing.TB, namesAndContents ...string) (paths []string) {
	dir := tb.TempDir()
	for pair := range slices.Chunk(namesAndContents, 2) {
		name := filepath.Join(dir, pair[0])
		check(os.MkdirAll(filepath.Dir(name), 0o755))
		check(os.WriteFile(name, []byte(pair[1]), 0o644))
		paths = append(paths, name)
	}
	return paths
}

type walked struct {
	files map[string]string
	from  map[string]*Container
	gaps  []string
}

func walk(tb testing.TB, limits Limits, paths ...string) walked {
	tb.Helper()
	got := walked{files: map[string]string{}, from: map[string]*Container{}}
	walker := Walker{Limits: limits, Visit: func(file File) error {
		head := string(file.Head)
		content, err := io.ReadAll(file)
		if !strings.HasPrefix(string(content), head) {
			tb.Errorf("%s does not start with its head", file.Path)
		}
		got.files[file.Path], got.from[file.Path] = string(content), file.From
		return err
	}}
	var err error
	if got.gaps, err = walker.Walk(tb.Context(), paths); err != nil {
		tb.Fatal(err)
	}
	return got
}

func (w walked) expect(t *testing.T, names string, gaps ...string) {
	t.Helper()
	if got := strings.Join(slices.Sorted(maps.Keys(w.files)), " "); got != names {
		t.Errorf("files = %q, want %q", got, names)
	}
	if !slices.Equal(w.gaps, gaps) {
		t.Errorf("gaps = %q, want %q", w.gaps, gaps)
	}
}

func TestEveryPackagingGivesTheSameFiles(t *testing.T) {
	long := strings.Repeat("a line of the log\n", 40_000)
	want := map[string]string{"report/a.txt": "alpha", "report/logs/b.log": long, "report/empty": ""}
	plain := tarOf("./report/a.txt", "alpha", "./report/logs/b.log", long, "./report/empty", "")
	for name, content := range map[string]string{
		"tar":            plain,
		"tgz":            gz(plain),
		"padded tgz":     gz(plain) + strings.Repeat("\x00", 512),
		"tgz in parts":   gz(plain[:1000]) + gz(plain[1000:]),
		"zstd":           packed(archiver.Zstd{}, plain),
		"xz":             packed(archiver.Xz{}, plain),
		"bzip2":          packed(archiver.Bz2{CompressionLevel: 1}, plain),
		"zip of a tgz":   zipOf("report.tgz", gz(plain)),
		"zip in a zip":   zipOf("inner", zipOf("report.tgz", gz(plain))),
		"zip on Windows": zipOf(`report\a.txt`, "alpha", `report\logs\b.log`, long, `report\empty`, ""),
		"absolute paths": tarOf("/report/a.txt", "alpha", "/report/logs/b.log", long, "/report//empty", ""),
	} {
		t.Run(name, func(t *testing.T) {
			got := walk(t, DefaultLimits, write(t, "download", content)...)
			if got.expect(t, "report/a.txt report/empty report/logs/b.log"); !maps.Equal(got.files, want) {
				t.Error("the contents differ")
			}
		})
	}
	t.Run("folder", func(t *testing.T) {
		paths := write(t, "report/a.txt", "alpha", "report/logs/b.log", long, "report/empty", "")
		if got := walk(t, DefaultLimits, filepath.Dir(paths[0])+"/."); !maps.Equal(got.files, want) {
			t.Errorf("files = %v", slices.Sorted(maps.Keys(got.files)))
		}
	})
}

func TestTextIsNoArchive(t *testing.T) {
	for _, text := range []string{"x^ looks like zlib", "BZh is no bzip2", "PK is no zip", strings.Repeat(" ", 257) + "ustar and more"} {
		if got := walk(t, DefaultLimits, write(t, "a.log", text)...); got.files["a.log"] != text || got.from["a.log"] != nil {
			t.Errorf("%q was read as %q with gaps %q", text, got.files, got.gaps)
		}
	}
}

func TestPathsAndLinksLeadNowhere(t *testing.T) {
	secret := write(t, "secret", "canary")[0]
	archive := tarOf(
		"../out.log", "x", "a/../../out2.log", "x", "a/../in.log", "x", "bad\xff.log", "x", strings.Repeat("d/", 3000)+"deep", "x",
		&tar.Header{Name: "soft", Typeflag: tar.TypeSymlink, Linkname: secret},
		&tar.Header{Name: "hard", Typeflag: tar.TypeLink, Linkname: secret},
		&tar.Header{Name: "fifo", Typeflag: tar.TypeFifo},
	)
	walk(t, DefaultLimits, write(t, "a.tar", archive)...).expect(t, "bad\uFFFD.log in.log",
		"`../out.log` could not be read in full: its path leads out of the archive.",
		"`../out2.log` could not be read in full: its path leads out of the archive.",
		"`"+strings.Repeat("d/", 50)+"…` could not be read in full: its path is longer than 4096 bytes.")

	link := zip.FileHeader{Name: "soft"}
	link.SetMode(os.ModeSymlink)
	walk(t, DefaultLimits, write(t, "a.zip", rawZipOf(link, secret))...).expect(t, "")

	folder := filepath.Dir(write(t, "logs/a.log", "x")[0])
	check(os.Symlink(secret, filepath.Join(folder, "file")))
	check(os.Symlink(filepath.Dir(secret), filepath.Join(folder, "folder")))
	walk(t, DefaultLimits, folder).expect(t, "logs/a.log")
}

func TestBrokenFilesAreGaps(t *testing.T) {
	whole := gz(tarOf("first", "1", "second", noise(100_000), "third", "3"))
	wrongSum := []byte(whole)
	wrongSum[len(whole)-5]++
	const unread = "` could not be read in full: "
	for _, c := range []struct {
		name, content, files string
		gaps                 []string
	}{
		{"empty.log", "", "", []string{"`empty.log" + unread + "it is empty."}},
		{"page.zip", "<html>Not Found</html>", "", []string{"`page.zip" + unread + "it is named like an archive, but is not one."}},
		{"inner.zip", zipOf("a.tgz", "garbage", "b", "2"), "b", []string{"`a.tgz" + unread + "it is named like an archive, but is not one."}},
		{"hollow.zip", zipOf("a.tgz", ""), "", []string{"`a.tgz" + unread + "it is empty."}},
		{"cut.zip", zipOf("a", noise(1000))[:500], "", []string{"`cut.zip" + unread + "it is a zip that is cut off or corrupt."}},
		{"locked.zip", rawZipOf(zip.FileHeader{Name: "a", Flags: 1}, "x"), "", []string{"`a" + unread + "it is encrypted."}},
		{"xz.zip", rawZipOf(zip.FileHeader{Name: "a", Method: 95}, "x"), "", []string{"`a" + unread + "it is compressed by zip method 95, and only deflate is read."}},
		{"sum.tgz", string(wrongSum), "first second third", []string{"`sum.tgz" + unread + "gzip: invalid checksum."}},
		{"header.tgz", whole[:12], "", []string{"`header.tgz` is cut off; what comes before the cut was read."}},
		{"cut.tgz", whole[:80_000], "first second", []string{
			"`second` is cut off; what comes before the cut was read.", "`cut.tgz` is cut off; what comes before the cut was read.",
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			walk(t, DefaultLimits, write(t, c.name, c.content)...).expect(t, c.files, c.gaps...)
		})
	}
}

func TestOnlyTheArchiveThatIsCutOffIsPartial(t *testing.T) {
	inner := gz(tarOf("inner", "1", "lost", noise(100_000)))[:80_000]
	got := walk(t, DefaultLimits, write(t, "a.tgz", gz(tarOf("inner.tgz", inner, "outer", "2")))...)
	if !got.from["inner"].Partial || got.from["outer"].Partial {
		t.Errorf("inner: %v, outer: %v", got.from["inner"], got.from["outer"])
	}
}

func TestLimitsEndOneInputAlone(t *testing.T) {
	zeros := strings.Repeat("\x00", 8<<20)
	var folders []any
	for i := range 20 {
		folders = append(folders, &tar.Header{Name: fmt.Sprint(i, "/"), Typeflag: tar.TypeDir})
	}
	const bomb = "it unpacks to more than 200 times its size, as a compression bomb does"
	for name, c := range map[string]struct{ content, files, why string }{
		"gzip bomb": {gz(tarOf("a", "1", "b", zeros, "c", "3")), "a b job.log", bomb},
		"zip bomb":  {zipOf("a", "1", "b", zeros, "c", "3"), "a b job.log", bomb},
		"bytes":     {tarOf("a", "1", "b", zeros+zeros, "c", "3"), "a b job.log", "it unpacks to more than 12 MiB"},
		"entries":   {tarOf(slices.Concat([]any{"a", "1"}, folders, []any{"c", "3"})...), "a job.log", "it has more than 10 entries"},
	} {
		t.Run(name, func(t *testing.T) {
			limits := DefaultLimits
			limits.RatioFrom, limits.Bytes, limits.Entries = 1<<20, 12<<20, 10
			got := walk(t, limits, write(t, "report", c.content, "job.log", "text")...)
			got.expect(t, c.files, "Reading `report` stopped early, and the rest of it was skipped: "+c.why+".")
			if !got.from["a"].Partial {
				t.Error("the archive is not marked as partial")
			}
		})
	}
}

func TestNestingIsBounded(t *testing.T) {
	deep := "text"
	for range 20 {
		deep = gz(deep)
	}
	walk(t, DefaultLimits, write(t, "a.zip", zipOf("deep", deep, "next", "x"))...).
		expect(t, "next", "`deep` could not be read in full: it lies under more than 8 layers of archives.")

	limits := DefaultLimits
	limits.InnerZip = 1 << 20
	inner := zipOf("a", noise(600<<10))
	walk(t, limits, write(t, "a.zip", zipOf("one", inner, "two", zipOf("nested", inner), "three", zipOf("b", noise(600<<10))))...).
		expect(t, "a b", "`nested` could not be read in full: it is a zip of more than 1 MiB inside an archive or a pipe.")
}

func TestSlowInputIsStopped(t *testing.T) {
	limits := DefaultLimits
	limits.Time = time.Nanosecond
	walk(t, limits, write(t, "a.tar", tarOf("a", "1"))...).
		expect(t, "", "Reading `a.tar` stopped early, and the rest of it was skipped: it takes more than 1ns to read.")
}

func TestGapsAreBounded(t *testing.T) {
	var members []any
	for i := range maxGaps + 7 {
		members = append(members, fmt.Sprint("../", i), "x")
	}
	gaps := walk(t, DefaultLimits, write(t, "a.tar", tarOf(members...))...).gaps
	if len(gaps) != maxGaps+1 || gaps[maxGaps] != "7 more files could not be read." {
		t.Errorf("gaps = %q", gaps)
	}
}

func TestMissingPathAndCancellationAreErrors(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	visits := 0
	walker := Walker{Limits: DefaultLimits, Visit: func(File) error { visits++; cancel(); return nil }}
	paths := write(t, "a.tgz", gz(tarOf("a", "1", "b", "2")))
	if _, err := walker.Walk(ctx, append(paths, "absent.zip")); !errors.Is(err, os.ErrNotExist) || !strings.HasPrefix(err.Error(), "cannot read absent.zip: ") || visits > 0 {
		t.Errorf("after %d visits, err = %v", visits, err)
	}
	if _, err := walker.Walk(ctx, paths); !errors.Is(err, context.Canceled) || visits != 1 {
		t.Errorf("after %d visits, err = %v", visits, err)
	}
}

func TestProgressAddsUpOverInputs(t *testing.T) {
	var got [][2]int64
	walker := Walker{
		Limits:   DefaultLimits,
		Visit:    func(file File) error { _, err := io.Copy(io.Discard, file); return err },
		Progress: func(files int, bytes int64) { got = append(got, [2]int64{int64(files), bytes}) },
	}
	must(walker.Walk(t.Context(), write(t, "a", "12345", "b", "123")))
	if want := [][2]int64{{1, 5}, {2, 8}}; !slices.Equal(got, want) {
		t.Errorf("progress = %v, want %v", got, want)
	}
}

func FuzzWalk(f *testing.F) {
	plain := tarOf("a", "1", "b/c", "2")
	for _, seed := range []string{plain, gz(plain), zipOf("a.tgz", gz(plain)), packed(archiver.Zstd{}, plain), packed(archiver.Xz{}, plain), packed(archiver.Bz2{}, plain)} {
		f.Add(seed)
	}
	limits := DefaultLimits
	limits.Bytes = 1 << 20
	f.Fuzz(func(t *testing.T, content string) {
		for name := range walk(t, limits, write(t, "input", content)...).files {
			if !filepath.IsLocal(name) {
				t.Errorf("%q leads outside", name)
			}
		}
	})
}
