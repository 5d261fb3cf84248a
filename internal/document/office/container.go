package office

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bowmark/bowmark/internal/document/xmlwalk"
)

// The limits that a file can pass.
var (
	errUnpacked = errors.New("it unpacks to more data than a file of its size may")
	errTables   = errors.New("it has more styles, strings or links than a file of its size may")
	errLongText = errors.New("it holds more text than a file of its size may")
)

// container is the zip file, and what reading it may still use.
type container struct {
	ctx    context.Context // ends at a limit too
	cancel context.CancelFunc
	files  map[string]*zip.File // by name in lower case

	unpack int // bytes of XML, counting each time that a part is read
	memory int // bytes for what is looked up later: styles, shared strings, relationships

	limit  error // the limit that ended the reading
	damage error // the first part that could not be read to its end
}

func newContainer(ctx context.Context, archive *zip.Reader, size int) *container {
	c := &container{files: map[string]*zip.File{}, unpack: 24<<20 + 48*size, memory: 8<<20 + 12*size}
	c.ctx, c.cancel = context.WithCancel(ctx)
	for _, f := range archive.File {
		c.files[partKey(f.Name)] = f
	}
	return c
}

func partKey(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

func (c *container) has(name string) bool { return c.files[partKey(name)] != nil }

func (c *container) stop(limit error) {
	c.limit = cmp.Or(c.limit, limit)
	c.cancel()
}

func (c *container) stopped() bool { return c.ctx.Err() != nil }

// keep accounts for an entry in a table and its strings, and reports whether reading may go on.
func (c *container) keep(texts ...string) bool {
	c.memory -= 32 * len(texts)
	for _, text := range texts {
		c.memory -= len(text)
	}
	if c.memory < 0 {
		c.stop(errTables)
	}
	return !c.stopped()
}

// part yields the root element of a part. It yields nothing for the name "".
func (c *container) part(name string) iter.Seq[element] {
	const openingCost = 8 << 10
	return func(yield func(element) bool) {
		if name == "" || c.stopped() {
			return
		}
		f := c.files[partKey(name)]
		if f == nil {
			c.damaged(name, errors.New("it is missing"))
			return
		}
		// archive/zip holds a file to the size that it declares.
		if f.UncompressedSize64 > uint64(max(c.unpack-openingCost, 0)) {
			c.stop(errUnpacked)
			return
		}
		c.unpack -= int(f.UncompressedSize64) + openingCost
		if f.Flags&1 != 0 {
			c.damaged(name, errors.New("it is encrypted, and needs a password"))
			return
		}
		data, err := f.Open()
		if err != nil {
			c.damaged(name, err)
			return
		}
		defer data.Close()
		// A part is in UTF-8, or in UTF-16 with a byte order mark.
		document := xmlwalk.New(c.ctx, transform.NewReader(data, unicode.BOMOverride(transform.Nop)))
		root, ok := document.Root()
		if ok {
			yield(root)
		}
		if err := document.Err(); errors.Is(err, xmlwalk.ErrLimit) {
			c.stop(err)
		} else if err != nil || !ok {
			c.damaged(name, cmp.Or(err, errors.New("it is not XML")))
		}
	}
}

func (c *container) damaged(part string, err error) {
	if c.damage == nil && !c.stopped() {
		c.damage = fmt.Errorf("%.80s: %.120s", part, err.Error())
	}
}

// childrenOf yields the elements just below the root of a part.
func (c *container) childrenOf(name string) iter.Seq[element] {
	return func(yield func(element) bool) {
		for root := range c.part(name) {
			root.Children()(yield)
		}
	}
}

// relation leads from one part to another, or to an address outside the file.
type relation struct {
	kind, part, address string
}

// relations are those of one part.
type relations struct {
	byID    map[string]relation
	ordered []relation
}

func (c *container) relationsOf(name string) relations {
	folder, base := path.Split(name)
	list := folder + "_rels/" + base + ".rels"
	all := relations{byID: map[string]relation{}}
	if !c.has(list) {
		return all
	}
	for e := range c.childrenOf(list) {
		rel, target := relation{kind: path.Base(e.Attr("Type"))}, e.Attr("Target")
		switch {
		case e.Attr("TargetMode") == "External":
			rel.address = target
		case strings.HasPrefix(target, "/"):
			rel.part = path.Clean(target)
		default:
			rel.part = path.Join(folder, target)
		}
		if c.keep(e.Attr("Id"), e.Attr("Type"), rel.part, rel.address) {
			all.byID[e.Attr("Id")], all.ordered = rel, append(all.ordered, rel)
		}
	}
	return all
}

// parts returns the names of the parts of some kinds.
func (r relations) parts(kinds ...string) (names []string) {
	for _, kind := range kinds {
		for _, rel := range r.ordered {
			if rel.kind == kind && rel.part != "" {
				names = append(names, rel.part)
			}
		}
	}
	return names
}

func (r relations) first(kind string) string { return cmp.Or(r.parts(kind)...) }

// of returns the relation that an element refers to. The attribute has a prefix, which tells it from the element's own id.
func (r relations) of(e element) relation {
	for _, a := range e.Attrs {
		if a.Name.Local == "id" && a.Name.Space != "" {
			return r.byID[a.Value]
		}
	}
	return relation{}
}
