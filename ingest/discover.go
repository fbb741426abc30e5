package ingest

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/ingest/source"
)

// folderSize stands in for the size of a claimed folder when work is shared out.
const folderSize = 256 << 10

// skippedDirs hold no runs and can hold very many files.
var skippedDirs = []string{".git", "node_modules", "__pycache__", ".venv", "site-packages"}

// skippedExtensions name files that are never opened unless the user names them.
var skippedExtensions = strings.Fields(`.png .jpg .jpeg .gif .svg .webp .pdf .mp4 .wav .mp3 .md .html .css
	.py .pyc .go .js .ts .rs .c .h .java .sh .so .o .yaml .yml .toml .lock .cast .pane .tar .xz`)

// A claim is a folder, or the files of one session, that a format will read.
type claim struct {
	format *source.Format
	root   string
	path   string
	files  []source.File
}

// key identifies a claim from one run to the next.
func (c *claim) key() string {
	parts := []string{c.format.Name, c.root, c.path}
	for _, f := range c.files {
		parts = append(parts, f.Path)
	}
	return strings.Join(parts, "\n")
}

func (c *claim) size() int64 {
	if len(c.files) == 0 {
		return folderSize
	}
	var total int64
	for _, f := range c.files {
		total += f.Size
	}
	return total
}

// A finder walks the inputs on all cores and asks the formats what they claim.
type finder struct {
	ctx     context.Context
	workers chan struct{}
	pending sync.WaitGroup

	mu       sync.Mutex
	claims   []claim
	problems []data.Problem
	links    []claim // links to folders, followed once the real folders are done
	visited  map[string]bool
}

// discover returns the claims under roots, in an order that depends only on their paths.
func discover(ctx context.Context, roots []string) ([]claim, []data.Problem, error) {
	f := &finder{ctx: ctx, workers: make(chan struct{}, 2*runtime.GOMAXPROCS(0)), visited: map[string]bool{}}
	for _, root := range roots {
		if _, err := os.Stat(root); err != nil {
			return nil, nil, err
		}
		f.links = append(f.links, claim{root: root, path: root})
	}
	// Taking links in order, one at a time, makes the name under which a folder
	// is first reached independent of scheduling.
	for len(f.links) > 0 {
		links := f.links
		f.links = nil
		for _, link := range links {
			f.follow(link.root, link.path)
			f.pending.Wait()
		}
		slices.SortFunc(f.links, byPath)
	}
	slices.SortFunc(f.claims, byPath)
	return joinSessions(withoutSpareTables(f.claims)), f.problems, ctx.Err()
}

func byPath(a, b claim) int { return strings.Compare(a.path, b.path) }

func (f *finder) problem(root, path string, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.problems = append(f.problems, source.NewProblem(root, path, 0, err))
}

// first reports whether a real path is reached for the first time.
func (f *finder) first(real string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	seen := f.visited[real]
	f.visited[real] = true
	return !seen
}

func (f *finder) add(list *[]claim, c claim) {
	f.mu.Lock()
	defer f.mu.Unlock()
	*list = append(*list, c)
}

// spawn runs work on a free worker, or at once if there is none.
func (f *finder) spawn(work func()) {
	select {
	case f.workers <- struct{}{}:
		f.pending.Go(func() { work(); <-f.workers })
	default:
		work()
	}
}

// follow visits a path that may be a link. A link that leads nowhere is passed over.
func (f *finder) follow(root, path string) {
	real, err := filepath.EvalSymlinks(path)
	if err != nil {
		return
	}
	switch info, err := os.Stat(real); {
	case err != nil:
		f.problem(root, path, err)
	case info.IsDir():
		f.visitDir(root, path, real)
	case info.Mode().IsRegular():
		f.visitFile(root, path, real)
	case path == root:
		f.problem(root, path, errors.New("not a regular file or folder; save the stream to a file first"))
	}
}

func (f *finder) visitDir(root, path, real string) {
	if f.ctx.Err() != nil || !f.first(real) {
		return
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		f.problem(root, path, err)
	}
	dir := &source.Dir{Path: path, Entries: entries}
	if store.IsStudy(path, dir.Has) {
		return
	}
	for _, format := range formats {
		if format.ClaimDir != nil && format.ClaimDir(dir) {
			f.add(&f.claims, claim{format: format, root: root, path: path})
			return
		}
	}
	for _, entry := range entries {
		child, realChild := filepath.Join(path, entry.Name()), filepath.Join(real, entry.Name())
		switch kind := entry.Type(); {
		case slices.Contains(skippedDirs, entry.Name()):
		case kind&fs.ModeSymlink != 0:
			f.add(&f.links, claim{root: root, path: child})
		case kind.IsDir():
			f.spawn(func() { f.visitDir(root, child, realChild) })
		case kind.IsRegular():
			f.spawn(func() { f.visitFile(root, child, realChild) })
		}
	}
}

func (f *finder) visitFile(root, path, real string) {
	if (path != root && slices.Contains(skippedExtensions, strings.ToLower(filepath.Ext(path)))) || !f.first(real) {
		return
	}
	head, err := source.ReadHead(path)
	if err != nil {
		f.problem(root, path, err)
		return
	}
	for _, format := range formats {
		if format.ClaimFile == nil {
			continue
		}
		if id, ok := format.ClaimFile(head); ok {
			f.add(&f.claims, claim{format, root, path, []source.File{{Path: path, Size: head.Size, Identity: id}}})
			return
		}
	}
}

// withoutSpareTables drops last-resort claims under an input in which another format found something.
func withoutSpareTables(claims []claim) []claim {
	served := map[string]bool{}
	for _, c := range claims {
		served[c.root] = served[c.root] || !c.format.LastResort
	}
	return slices.DeleteFunc(claims, func(c claim) bool { return c.format.LastResort && served[c.root] })
}

// joinSessions makes one claim of the files of each session.
func joinSessions(claims []claim) []claim {
	var joined []claim
	rootOf := map[string]string{}
	files := map[*source.Format][]source.File{}
	for _, c := range claims {
		if len(c.files) == 0 {
			joined = append(joined, c)
			continue
		}
		rootOf[c.path] = c.root
		files[c.format] = append(files[c.format], c.files...)
	}
	for format, all := range files {
		for _, set := range source.Sessions(all) {
			joined = append(joined, claim{format, rootOf[set[0].Path], set[0].Path, set})
		}
	}
	slices.SortFunc(joined, byPath)
	return joined
}
