// Package localfs is the local disk as a file system, which a root may confine.
package localfs

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/incql/incql/backends/storage/internal/filesystem"
	"github.com/incql/incql/backends/storage/internal/localfs/publish"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/profile"
)

// Disk is the local file system. The zero value allows every path.
type Disk struct{ root *os.Root }

var (
	_ filesystem.Publisher = Disk{}
	_ filesystem.Local     = Disk{}
)

// Locate returns the absolute form of a path.
func (d Disk) Locate(path string) (string, error) {
	scheme, _, hasScheme := strings.Cut(path, ":/")
	if rest, ok := strings.CutPrefix(path, "file:"); ok {
		path = strings.TrimPrefix(rest, "//localhost")
	} else if hasScheme && len(scheme) > 1 && !strings.Contains(scheme, "/") {
		return "", NotMounted(path)
	}
	if path == "" || strings.ContainsRune(path, 0) {
		return "", diag.New(diag.PathNotFound, "%q is no path", path)
	}
	absolute, err := filepath.Abs(path)
	if err != nil || d.root == nil {
		return absolute, err
	}
	if _, isWithin := d.resolve(absolute); !isWithin {
		return "", outsideRoot(path)
	}
	return absolute, nil
}

// NotMounted refuses a URL that no local folder stands in for.
func NotMounted(url string) error {
	if normal, isURL := filesystem.NormalURL(url); isURL {
		url = normal
	}
	url = profile.RedactPath(url)
	if origin := filesystem.Origin(url); strings.HasPrefix(origin, "s3://") {
		return diag.New(diag.IncqlUnsupported, "%s is not mounted, and is in no store that is allowed", url).
			WithHint("--mount %s=DIR serves it from a local folder, and --store %s allows the real one", origin, origin)
	}
	return diag.New(diag.IncqlUnsupported, "%s is not mounted, and only local files and S3 can be read and written", url).
		WithHint("--mount %s=DIR serves it from a local folder", cmp.Or(filesystem.Origin(url), "URL"))
}

// LocalPath implements filesystem.Local.
func (Disk) LocalPath(path string) string { return path }

// Stat follows links.
func (d Disk) Stat(_ context.Context, path string) (info fs.FileInfo, err error) {
	err = d.at(path, func(t tree, name string) (err error) {
		info, err = t.Stat(name)
		return err
	})
	return info, err
}

// List returns entries whose Info follows links.
func (d Disk) List(ctx context.Context, folder string) ([]fs.DirEntry, error) {
	entries, err := d.readDir(folder)
	for i, entry := range entries {
		if entry.Type()&fs.ModeSymlink != 0 {
			target := filepath.Join(folder, entry.Name())
			entries[i] = link{entry, func() (fs.FileInfo, error) { return d.Stat(ctx, target) }}
		}
	}
	return entries, err
}

func (d Disk) readDir(folder string) ([]fs.DirEntry, error) {
	if d.root == nil {
		return os.ReadDir(folder)
	}
	// The dot makes sure of a folder: to open a pipe would block.
	handle, err := d.open(folder, string(filepath.Separator)+".", os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer func() { _ = handle.Close() }() // it was only read
	entries, err := handle.ReadDir(-1)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

type link struct {
	fs.DirEntry
	follow func() (fs.FileInfo, error)
}

func (l link) Info() (fs.FileInfo, error) { return l.follow() }

func (d Disk) open(path, suffix string, flags int) (handle *os.File, err error) {
	err = d.at(path, func(t tree, name string) (err error) {
		handle, err = t.OpenFile(name+suffix, flags, 0o666)
		return err
	})
	return handle, err
}

// Open implements filesystem.FileSystem.
func (d Disk) Open(_ context.Context, path string) (filesystem.File, error) {
	handle, err := d.open(path, "", os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	info, err := handle.Stat()
	if err != nil {
		return nil, errors.Join(err, handle.Close())
	}
	return openFile{handle, info.Size()}, nil
}

type openFile struct {
	*os.File
	size int64
}

func (f openFile) Size() int64 { return f.size }

// Create implements filesystem.FileSystem.
func (d Disk) Create(_ context.Context, path string, ifAbsent bool) (io.WriteCloser, error) {
	folder := filepath.Dir(path)
	if err := d.at(folder, func(t tree, name string) error { return t.MkdirAll(name, 0o777) }); err != nil {
		return nil, err
	}
	written := path
	if ifAbsent {
		written = filepath.Join(folder, publish.Mark+rand.Text())
	}
	handle, err := d.open(written, "", os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return nil, err
	}
	return &newFile{disk: d, handle: handle, written: written, path: path}, nil
}

// newFile is written at its path, or else beside it and linked there at the end.
type newFile struct {
	disk          Disk
	handle        *os.File
	written, path string
	failure       error
	// size is what has been written, and flowing how much of that is on its way to the disk.
	size, flowing int64
}

func (f *newFile) Write(data []byte) (int, error) {
	n, err := f.handle.Write(data)
	f.failure = cmp.Or(f.failure, err)
	const step = 4 << 20
	if f.size += int64(n); f.size-f.flowing >= step {
		startWriteback(f.handle, f.flowing, step)
		f.flowing += step
	}
	return n, err
}

func (f *newFile) Close() error {
	err := errors.Join(f.handle.Sync(), f.handle.Close())
	if f.written == f.path {
		return err
	}
	return f.disk.at(f.written, func(t tree, name string) error {
		defer func() { _ = t.Remove(name) }() // it is hidden, and does no harm if it stays
		if err := cmp.Or(f.failure, err); err != nil {
			return err
		}
		defer publish.Sync(filepath.Dir(f.path))
		return t.Link(name, filepath.Join(filepath.Dir(name), filepath.Base(f.path)))
	})
}

// Remove takes a link itself, and not its target.
func (d Disk) Remove(_ context.Context, path string) error {
	return d.at(filepath.Dir(path), func(t tree, folder string) error {
		return t.Remove(filepath.Join(folder, filepath.Base(path)))
	})
}
