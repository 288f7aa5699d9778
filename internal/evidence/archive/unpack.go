package archive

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

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"
	"github.com/mholt/archiver/v4"
)

// maxZstdWindow keeps a crafted header from claiming gigabytes.
const maxZstdWindow = 128 << 20

// compressionOf goes by magic bytes: archiver.Identify takes some plain text for zlib or brotli.
func compressionOf(head []byte) archiver.Decompressor {
	switch {
	case hasMagic(head, 0, "\x1f\x8b"):
		return archiver.Gz{}
	case hasMagic(head, 0, "\x28\xb5\x2f\xfd"):
		return archiver.Zstd{DecoderOptions: []zstd.DOption{zstd.WithDecoderMaxWindow(maxZstdWindow)}}
	case hasMagic(head, 0, "\xfd7zXZ\x00"):
		return archiver.Xz{}
	case hasMagic(head, 0, "BZh") && hasMagic(head, 4, "1AY&SY"):
		return archiver.Bz2{}
	}
	return nil
}

func hasMagic(head []byte, offset int, magic string) bool {
	return len(head) >= offset+len(magic) && string(head[offset:offset+len(magic)]) == magic
}

func isZip(head []byte) bool {
	return hasMagic(head, 0, "PK\x03\x04") || hasMagic(head, 0, "PK\x05\x06")
}

func isTar(head []byte) bool {
	return hasMagic(head, 257, "ustar\x00") || hasMagic(head, 257, "ustar  \x00")
}

func namedLikeArchive(name string) bool {
	return strings.HasSuffix(name, ".zip") || strings.HasSuffix(name, ".tgz") || strings.HasSuffix(name, ".tar.gz")
}

func (w *Walker) unpack(ctx context.Context, file File, depth int) error {
	if depth > w.Limits.Depth {
		return fmt.Errorf("it lies under more than %d layers of archives", w.Limits.Depth)
	}
	for len(w.peekers) <= depth {
		w.peekers = append(w.peekers, new(peeker))
	}
	source, peeked := file.Reader, w.peekers[depth]
	file.Head, file.Reader = peeked.reset(source), peeked
	switch format := compressionOf(file.Head); {
	case format != nil:
		return w.decompress(ctx, file, format, depth)
	case isZip(file.Head):
		return w.unzip(ctx, source, peeked, depth)
	case isTar(file.Head):
		return w.untar(ctx, peeked, depth)
	case peeked.err != nil && !errors.Is(peeked.err, io.EOF):
		if len(file.Head) == 0 || namedLikeArchive(file.Path) {
			return peeked.err
		}
	case len(file.Head) == 0 && (file.From == nil || namedLikeArchive(file.Path)):
		return errors.New("it is empty")
	}
	// A tar with no members is all zeros. A compressed file, such as a recording, may have been given any name.
	if namedLikeArchive(file.Path) && !file.decompressed && len(bytes.Trim(file.Head, "\x00")) > 0 {
		return errors.New("it is named like an archive, but is not one")
	}
	if depth == 0 {
		file.Reader = w.metered(ctx, peeked)
	}
	return w.Visit(file)
}

// decompress puts each layer on a core of its own. A zip's layer matters too: although a tgz does
// not shrink in it, inflating that takes a third as long as inflating the tgz.
func (w *Walker) decompress(ctx context.Context, file File, format archiver.Decompressor, depth int) error {
	packed := file.Reader
	if depth > 0 {
		ahead := readAhead(packed, packedAhead)
		defer ahead.stop()
		packed = ahead
	}
	plain, err := format.OpenReader(packed)
	if err != nil {
		return err
	}
	defer plain.Close()
	ahead := readAhead(w.metered(ctx, plain), plainAhead)
	defer ahead.stop()
	file.Reader, file.decompressed = ahead, true
	return w.unpack(ctx, file, depth+1)
}

// unzip reads a file in place, and any other zip from memory: the index is at the end.
func (w *Walker) unzip(ctx context.Context, source, peeked io.Reader, depth int) error {
	if _, seekable := source.(*os.File); !seekable {
		room := w.Limits.InnerZip - w.heldZips
		whole, err := io.ReadAll(io.LimitReader(peeked, room+1))
		if err != nil {
			return err
		}
		size := int64(len(whole))
		if size > room {
			return fmt.Errorf("it is a zip of more than %d MiB inside an archive or a pipe", w.Limits.InnerZip>>20)
		}
		w.heldZips += size
		defer func() { w.heldZips -= size }()
		source = bytes.NewReader(whole)
	}
	err := w.extract(ctx, archiver.Zip{}, source, depth)
	if errors.Is(err, zip.ErrFormat) {
		return errors.New("it is a zip that is cut off or corrupt")
	}
	return err
}

func (w *Walker) untar(ctx context.Context, archive io.Reader, depth int) error {
	if depth == 0 {
		archive = w.metered(ctx, archive)
	}
	if err := w.extract(ctx, archiver.Tar{}, archive, depth); err != nil {
		return err
	}
	// The checksum of the compression around a tar comes after its end. Padding may follow that.
	if _, err := io.Copy(io.Discard, archive); !errors.Is(err, gzip.ErrHeader) {
		return err
	}
	return nil
}

func (w *Walker) extract(ctx context.Context, format archiver.Extractor, source io.Reader, depth int) error {
	archive := new(Container)
	err := format.Extract(ctx, source, func(ctx context.Context, member archiver.FileInfo) error {
		if err := w.countEntry(); err != nil || !member.Mode().IsRegular() || member.LinkTarget != "" {
			return err
		}
		name, err := safeName(member.NameInArchive)
		var content io.ReadCloser
		if err == nil {
			content, err = openMember(member)
		}
		if err != nil {
			return w.note(ctx, name, err)
		}
		defer content.Close()
		file := File{Path: name, From: archive, Reader: content}
		if expands(member) {
			file.Reader = w.metered(ctx, content)
		}
		return w.visit(ctx, file, depth+1)
	})
	archive.Partial = err != nil
	return err
}

// safeName returns a member's path as evidence shows it. Nothing is ever written there.
func safeName(name string) (string, error) {
	const shown = 100
	if len(name) > maxPath {
		return printable(name[:shown]) + "…", fmt.Errorf("its path is longer than %d bytes", maxPath)
	}
	name = strings.TrimPrefix(strings.ReplaceAll(printable(name), `\`, "/"), "./")
	name = strings.TrimPrefix(path.Clean(name), "/")
	if !fs.ValidPath(name) {
		return name, errors.New("its path leads out of the archive")
	}
	return name, nil
}

func openMember(member archiver.FileInfo) (io.ReadCloser, error) {
	const encrypted = 1
	switch header, zipped := member.Header.(zip.FileHeader); {
	case zipped && header.Flags&encrypted != 0:
		return nil, errors.New("it is encrypted")
	case zipped && header.Method != zip.Store && header.Method != zip.Deflate:
		// archiver's readers for the other methods panic on a bad header.
		return nil, fmt.Errorf("it is compressed by zip method %d, and only deflate is read", header.Method)
	}
	return member.Open()
}

// expands reports whether a member can be larger than its place in the archive: any of a zip's, or one with holes.
func expands(member archiver.FileInfo) bool {
	header, inTar := member.Header.(*tar.Header)
	return !inTar || header.Typeflag == tar.TypeGNUSparse || header.PAXRecords["GNU.sparse.size"]+header.PAXRecords["GNU.sparse.realsize"] != ""
}
