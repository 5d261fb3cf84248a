package pdftext

import (
	"bytes"
	"reflect"
	"strings"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// document gives access to a file's objects. What is missing, damaged or of another type is the zero value.
type document struct {
	*budget
	data     []byte
	xref     *model.XRefTable
	packed   map[int][][]byte // the source of the objects in each object stream that has been unpacked
	inflater inflater
}

// resolve follows references.
func (d *document) resolve(o types.Object) types.Object {
	for range maxDepth {
		ref, ok := o.(types.IndirectRef)
		if !ok {
			return o
		}
		entry := d.xref.Table[int(ref.ObjectNumber)]
		if entry == nil || entry.Free {
			return nil
		}
		if source, ok := d.unparsed(entry); ok {
			entry.Object = d.parse(source)
		}
		o = entry.Object
	}
	return nil
}

// unparsed returns the source of an object that is still in its object stream. pdfcpu would unpack and parse it outside the budget.
func (d *document) unparsed(entry *model.XRefTableEntry) ([]byte, bool) {
	if _, ok := entry.Object.(types.LazyObjectStreamObject); !ok || entry.ObjectStream == nil || entry.ObjectStreamInd == nil {
		return nil, false
	}
	sources, ok := d.packed[*entry.ObjectStream]
	if !ok {
		sources = d.splitObjects(d.xref.Table[*entry.ObjectStream])
		d.packed[*entry.ObjectStream] = sources
	}
	if i := *entry.ObjectStreamInd; i >= 0 && i < len(sources) {
		return sources[i], true
	}
	return nil, true
}

func (d *document) splitObjects(entry *model.XRefTableEntry) (sources [][]byte) {
	if entry == nil {
		return nil
	}
	stream, _ := entry.Object.(types.ObjectStreamDict)
	content, _ := d.unpack(nil, stream.StreamDict)
	first := stream.FirstObjOffset
	if !d.keep(cap(content)+24*stream.ObjCount) || first < 0 || first > len(content) {
		return nil
	}
	index, start := lexer{rest: content[:first]}, -1
	for len(sources) < stream.ObjCount && index.next().kind == tokenNumber {
		offset := min(max(first+int(index.next().number), first, start), len(content))
		if start >= 0 {
			sources = append(sources, content[start:offset])
		}
		start = offset
	}
	return append(sources, content[max(start, 0):])
}

func (d *document) parse(source []byte) types.Object {
	const valueSize, dictSize = 40, 400
	values := 0
	for l := (lexer{rest: source}); l.next().kind != tokenEnd && values*valueSize <= d.memory; {
		values++
	}
	if !d.keep(len(source) + values*valueSize + bytes.Count(source, []byte("<<"))*dictSize) {
		return nil
	}
	result, err := model.ParseObjectWithPolicy(d.ctx, new(string(source)), 0, model.ValidationRelaxed, maxDepth)
	if err != nil {
		return nil
	}
	return result.Object
}

// lacks reports, without parsing it, that o is known not to hold the word.
func (d *document) lacks(o types.Object, word string) bool {
	ref, ok := o.(types.IndirectRef)
	entry := d.xref.Table[int(ref.ObjectNumber)]
	if !ok || entry == nil {
		return false
	}
	source, ok := d.unparsed(entry)
	return ok && (!d.spend(len(source)) || !bytes.Contains(source, []byte(word)))
}

// dict returns a dictionary, or that of a stream.
func (d *document) dict(o types.Object) types.Dict {
	switch o := d.resolve(o).(type) {
	case types.Dict:
		return o
	case types.StreamDict:
		return o.Dict
	}
	return nil
}

// array charges for the members, because a file can have one array gone through any number of times.
func (d *document) array(o types.Object) types.Array {
	a, _ := d.resolve(o).(types.Array)
	if !d.spend(8 * len(a)) {
		return nil
	}
	return a
}

// list returns the members of an array, or else the one value.
func (d *document) list(o types.Object) types.Array {
	switch o := d.resolve(o).(type) {
	case nil:
		return nil
	case types.Array:
		return d.array(o)
	default:
		return types.Array{o}
	}
}

func (d *document) name(o types.Object) string {
	name, _ := d.resolve(o).(types.Name)
	return string(name)
}

func (d *document) number(o types.Object) float64 {
	switch o := d.resolve(o).(type) {
	case types.Integer:
		return float64(o)
	case types.Float:
		return float64(o)
	}
	return 0
}

func (d *document) integer(o types.Object) int { return int(d.number(o)) }

// numbers fills out from an array of the same length, and leaves it as it is for anything else.
func (d *document) numbers(out []float64, o types.Object) {
	if a := d.array(o); len(a) == len(out) {
		for i := range out {
			out[i] = d.number(a[i])
		}
	}
}

// textOf returns a text string, a text stream or a name.
func (d *document) textOf(o types.Object) string {
	var raw []byte
	switch o := d.resolve(o).(type) {
	case types.StringLiteral:
		raw = appendLiteral(nil, []byte(o))
	case types.HexLiteral:
		raw = appendHex(nil, []byte(o))
	case types.StreamDict:
		raw, _ = d.unpack(nil, o)
	case types.Name:
		raw = []byte(o)
	}
	if !d.spend(16 * len(raw)) {
		return ""
	}
	return strings.TrimSpace(decodeText(raw))
}

// identityOf tells one dictionary from another, whether it was reached by reference or not.
func identityOf(dict types.Dict) uintptr { return reflect.ValueOf(dict).Pointer() }
