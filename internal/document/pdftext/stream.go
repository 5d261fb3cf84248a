package pdftext

import (
	"bytes"
	"compress/flate"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/filter"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

const (
	maxFilters = 4
	// streamCost is the work of starting on a stream, however short.
	streamCost = 512
)

// contentOf appends the data of a stream, or of an array of them, to out. It reports whether that is all of it.
func (d *document) contentOf(out []byte, o types.Object) (_ []byte, whole bool) {
	parts := d.list(o)
	whole = o == nil || d.resolve(o) != nil
	for _, part := range parts {
		stream, ok := d.resolve(part).(types.StreamDict)
		if ok {
			out, ok = d.unpack(out, stream)
		}
		out, whole = append(out, '\n'), whole && ok
	}
	return out, whole
}

// unpack appends what can be decoded of a stream to out, and reports whether that is all of it.
func (d *document) unpack(out []byte, stream types.StreamDict) (_ []byte, whole bool) {
	data := d.rawData(stream)
	if !d.spend(streamCost+len(data)) || len(stream.FilterPipeline) > maxFilters {
		return out, false
	}
	for i, step := range stream.FilterPipeline {
		if len(data) == 0 {
			break
		}
		if step.Name == filter.Flate && d.integer(step.DecodeParms["Predictor"]) <= 1 && i == len(stream.FilterPipeline)-1 {
			return d.inflate(out, data)
		}
		var err error
		data, err = d.decode(step, data)
		if errors.Is(err, filter.ErrDecodeLimitExceeded) {
			d.stop(limitUnpacked)
		}
		if !d.spend(8*len(data)) || err != nil {
			return out, false
		}
	}
	if len(out)+len(data) > d.stream {
		d.stop(limitUnpacked)
		return out, false
	}
	return append(out, data...), true
}

// rawData mends a wrong Length, as viewers do, where the stream is not encrypted.
func (d *document) rawData(stream types.StreamDict) []byte {
	const keyword = "endstream"
	start := int(stream.StreamOffset)
	end := start + len(stream.Raw)
	if d.xref.Encrypt != nil || start <= 0 || end > len(d.data) || bytes.Contains(d.data[end:min(end+32, len(d.data))], []byte(keyword)) {
		return stream.Raw
	}
	data, _, _ := bytes.Cut(d.data[start:], []byte(keyword))
	return data
}

func (d *document) decode(step types.PDFFilter, data []byte) ([]byte, error) {
	if step.Name == "Crypt" { // pdfcpu has applied it
		return data, nil
	}
	if !slices.Contains(filter.List(), step.Name) { // the rest are for images
		return nil, filter.ErrUnsupportedFilter
	}
	parameters := map[string]int{}
	for _, key := range []string{"Predictor", "Colors", "BitsPerComponent", "Columns", "EarlyChange"} {
		if value, ok := step.DecodeParms[key]; ok {
			parameters[key] = d.integer(value)
		}
	}
	// These filters allocate several times what they give, and some cannot be interrupted.
	f, err := filter.NewFilter(step.Name, parameters, int64(d.stream/4))
	if err != nil {
		return nil, err
	}
	decoded, err := f.Decode(interruptible{d.ctx, bytes.NewReader(data)})
	if err != nil {
		return nil, err
	}
	return io.ReadAll(decoded)
}

// interruptible is a reader that fails once its context has ended.
type interruptible struct {
	ctx context.Context
	io.ReadSeeker
}

func (r interruptible) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.ReadSeeker.Read(p)
}

// inflater is one decompressor for all of a file's streams.
type inflater interface {
	io.Reader
	flate.Resetter
}

// inflate is used in place of pdfcpu's filter, which cannot be interrupted, refuses a whole stream for a wrong checksum,
// and does not report one that is cut short.
func (d *document) inflate(out, data []byte) (_ []byte, whole bool) {
	const zlibHeader, chunk = 2, 256 << 10
	packed := bytes.NewReader(data[min(zlibHeader, len(data)):])
	if d.inflater == nil {
		d.inflater, _ = flate.NewReader(packed).(inflater)
	}
	err := d.inflater.Reset(packed, nil)
	for err == nil {
		if len(out) == cap(out) {
			out = append(make([]byte, 0, min(max(2*len(out), len(out)+4*len(data)), max(d.stream, len(out))+1)), out...)
		}
		var n int
		n, err = d.inflater.Read(out[len(out):min(cap(out), len(out)+chunk)])
		out = out[:len(out)+n]
		if len(out) > d.stream {
			d.stop(limitUnpacked)
		}
		if !d.spend(n) {
			return out, false
		}
	}
	return out, errors.Is(err, io.EOF)
}
