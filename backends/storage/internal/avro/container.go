package avro

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/flate"
	"encoding/binary"
	"errors"
	"io"

	"github.com/twmb/avro/ocf"

	"github.com/incql/incql/backends/storage/internal/filesystem"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/text/avro"
)

const (
	magic      = "Obj\x01"
	markerSize = 16
	// mostBlockBytes bounds a block, both as it is stored and decompressed.
	mostBlockBytes  = 256 << 20
	mostHeaderBytes = 16 << 20
	// mostEmptyRecords bounds the records of a block that has fewer bytes than that.
	mostEmptyRecords = 1 << 24
)

// container cuts a file into its blocks, which the library's reader does not hand out. Its methods raise diagnostics.
type container struct {
	header map[string]string
	schema *avro.Schema

	in     *bufio.Reader
	size   int64
	marker []byte
}

func damaged(format string, args ...any) *diag.Diagnostic {
	return diag.New(diag.FailedReadFileNoHint, "the Avro file is damaged: "+format, args...)
}

func openContainer(data filesystem.File) *container {
	c := &container{
		in: bufio.NewReaderSize(io.NewSectionReader(data, 0, data.Size()), 64<<10), size: data.Size(),
		header: map[string]string{},
	}
	if c.size < int64(len(magic)) || string(c.take(int64(len(magic)), mostHeaderBytes)) != magic {
		panic(diag.New(diag.FailedReadFileNoHint, "it is no Avro file").
			WithHint("the option pathGlobFilter leaves out other files, and from_avro reads values without a header"))
	}
	room := int64(mostHeaderBytes)
	text := func() string {
		taken := c.take(c.long(), room)
		room -= int64(len(taken)) + 1
		return string(taken)
	}
	for count := c.long(); count != 0; count = c.long() {
		if count < 0 { // the size in bytes follows
			count = -count
			c.long()
		}
		for range count {
			key := text()
			c.header[key] = text()
		}
	}
	c.marker = c.take(markerSize, markerSize)
	document, err := avro.ParseStored(c.header["avro.schema"])
	if err != nil {
		panic(damaged("its schema is not valid: %.300s", err))
	}
	c.schema = document.Schema
	return c
}

func check(err error) {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		panic(damaged("it is cut short"))
	}
	if _, hasCode := errors.AsType[*diag.Diagnostic](err); hasCode {
		diag.Check(err)
	} else if err != nil {
		panic(damaged("%v", err))
	}
}

func (c *container) long() int64 {
	n, err := binary.ReadVarint(c.in)
	check(err)
	return n
}

func (c *container) take(length, most int64) []byte {
	if length < 0 || length > c.size {
		panic(damaged("it has %d bytes, and declares a part of %d", c.size, length))
	}
	if length > most {
		panic(diag.New(diag.IncqlLimit, "an Avro block has more than %d bytes, or a header more than %d",
			mostBlockBytes, mostHeaderBytes))
	}
	data := make([]byte, length)
	_, err := io.ReadFull(c.in, data)
	check(err)
	return data
}

// blocks yields the number of records in each block, and their bytes.
func (c *container) blocks(yield func(count int64, records []byte) bool) {
	name := c.header["avro.codec"]
	codec := newCodec(name)
	if codec != nil {
		defer func() { _ = codec.Close() }() // it only frees memory
	}
	for {
		if _, err := c.in.Peek(1); errors.Is(err, io.EOF) {
			return
		}
		count := c.long()
		block := c.take(c.long(), mostBlockBytes)
		if !bytes.Equal(c.take(markerSize, markerSize), c.marker) {
			panic(damaged("a block does not end in the file's marker"))
		}
		block, err := decompress(name, codec, block)
		if err != nil {
			panic(diag.From(err))
		}
		if count < 0 || count > int64(max(len(block), mostEmptyRecords)) {
			panic(damaged("a block of %d bytes declares %d records", len(block), count))
		}
		if !yield(count, block) {
			return
		}
	}
}

// newCodec returns nil for a codec that the library lacks.
func newCodec(name string) ocf.Codec {
	switch name {
	case "snappy":
		return ocf.SnappyCodec()
	case "deflate":
		return ocf.DeflateCodec(flate.DefaultCompression)
	case "zstandard":
		return ocf.MustZstdCodec(nil, nil) // only options can fail
	}
	return nil
}

func decompress(name string, codec ocf.Codec, block []byte) (_ []byte, err error) {
	switch {
	case codec != nil:
		block, err = codec.(ocf.BoundedDecompressor).DecompressBounded(block, mostBlockBytes)
	case name == "bzip2":
		block, err = io.ReadAll(io.LimitReader(bzip2.NewReader(bytes.NewReader(block)), mostBlockBytes+1))
	case name != "" && name != "null":
		return nil, diag.Unsupported("reading Avro with the codec %.40q", name)
	}
	if err != nil || len(block) > mostBlockBytes {
		return nil, damaged("a block is no %s data of up to %d bytes (%v)", name, mostBlockBytes, err)
	}
	return block, nil
}
