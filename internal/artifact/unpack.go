package artifact

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/mholt/archiver/v4"
)

// maxZstdWindow keeps a crafted header from claiming gigabytes.
const maxZstdWindow = 128 << 20

// compressions are told by their magic bytes: archiver.Identify takes some plain text for zlib or brotli.
var compressions = []struct {
	magic  string
	format archiver.Decompressor
}{
	{"\x1f\x8b", archiver.Gz{}},
	{"\x28\xb5\x2f\xfd", archiver.Zstd{DecoderOptions: []zstd.DOption{zstd.WithDecoderMaxWindow(maxZstdWindow)}}},
	{"\xfd7zXZ\x00", archiver.Xz{}},
	{"BZh91AY&SY", archiver.Bz2{}},
}

func (w *Walker) unpack(ctx context.Context, name string, content io.Reader, depth int) error {
	if depth > w.Limits.Depth {
		return fmt.Errorf("it lies under more than %d layers of archives", w.Limits.Depth)
	}
	for len(w.peekers) <= depth {
		w.peekers = append(w.peekers, new(peeker))
	}
	peeked := w.peekers[depth]
	head := peeked.reset(content)
	for _, compression := range compressions {
		if bytes.HasPrefix(head, []byte(compression.magic)) {
			return w.decompress(ctx, name, compression.format, peeked, depth)
		}
	}
	switch {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		whole, err := w.seekable(content, peeked)
		if err != nil {
			return err
		}
		return w.extract(ctx, archiver.Zip{}, whole, depth)
	case len(head) > 262 && string(head[257:262]) == "ustar" && bytes.IndexByte(head[:265], 0) >= 0:
		return w.extract(ctx, archiver.Tar{}, peeked, depth)
	case depth == 0 && len(head) > 0 && looksPacked(name):
		return errors.New("it is named like an archive, but is not one")
	}
	return w.Visit(File{Path: name, Head: head, Reader: peeked})
}

func looksPacked(name string) bool {
	return strings.HasSuffix(name, ".zip") || strings.HasSuffix(name, ".tgz") || strings.HasSuffix(name, ".tar.gz")
}

func (w *Walker) decompress(ctx context.Context, name string, format archiver.Decompressor, packed io.Reader, depth int) error {
	plain, err := format.OpenReader(packed)
	if err != nil {
		return err
	}
	defer func() { _ = plain.Close() }()
	ahead := readAhead(w.metered(ctx, plain))
	defer ahead.stop()
	return w.unpack(ctx, name, ahead, depth+1)
}

// seekable gives a zip the random access that it needs.
func (w *Walker) seekable(content, peeked io.Reader) (io.Reader, error) {
	if file, ok := content.(*os.File); ok {
		if _, err := file.Seek(0, io.SeekStart); err == nil {
			return file, nil
		}
	}
	whole, err := io.ReadAll(io.LimitReader(peeked, w.Limits.InnerZip+1))
	if err == nil && int64(len(whole)) > w.Limits.InnerZip {
		err = fmt.Errorf("it is a zip of more than %d MiB inside another archive", w.Limits.InnerZip>>20)
	}
	return bytes.NewReader(whole), err
}

func (w *Walker) extract(ctx context.Context, format archiver.Extractor, archive io.Reader, depth int) error {
	_, zipped := format.(archiver.Zip)
	return format.Extract(ctx, archive, func(ctx context.Context, member archiver.FileInfo) error {
		name := path.Clean(strings.ReplaceAll(member.NameInArchive, `\`, "/"))
		if !member.Mode().IsRegular() || member.LinkTarget != "" {
			return nil
		}
		if name = strings.TrimPrefix(name, "/"); !fs.ValidPath(strings.ToValidUTF8(name, "?")) {
			return w.note(ctx, name, errors.New("its path leads out of the archive"))
		}
		file, err := member.Open()
		if err != nil {
			return w.note(ctx, name, err)
		}
		defer func() { _ = file.Close() }()
		if zipped || isSparse(member) {
			return w.entry(ctx, name, w.metered(ctx, file), depth+1)
		}
		return w.entry(ctx, name, file, depth+1)
	})
}

// isSparse reports whether a tar member has holes, which expand as compression does.
func isSparse(member archiver.FileInfo) bool {
	header, ok := member.Header.(*tar.Header)
	return ok && (header.Typeflag == tar.TypeGNUSparse || len(header.PAXRecords) > 0 && header.PAXRecords["GNU.sparse.size"]+header.PAXRecords["GNU.sparse.realsize"] != "")
}
