package lines

import (
	"compress/bzip2"
	"io"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/text/records"
)

// Decompressed reads a text file by the codec that its name ends in.
func Decompressed(name string, in io.Reader) (io.Reader, error) {
	switch extension := filepath.Ext(name); extension {
	case ".gz":
		return gzip.NewReader(in)
	case ".bz2":
		return bzip2.NewReader(in), nil
	case ".deflate":
		return zlib.NewReader(in)
	case ".zst":
		return zstd.NewReader(in, zstd.WithDecoderConcurrency(1)) // which starts nothing that needs closing
	case ".snappy", ".lz4":
		return nil, diag.Unsupported("reading %s, with Hadoop's codec %s,", name, extension[1:])
	}
	return in, nil
}

// codec compresses a text file. The zero codec does not.
type codec struct {
	extension string
	start     func(io.Writer) (io.WriteCloser, error)
}

func codecOf(o records.Options) (codec, error) {
	name, _ := o.Lookup("compression", "codec")
	name = strings.TrimPrefix(strings.ToLower(name), "org.apache.hadoop.io.compress.")
	name = strings.TrimSuffix(name, "codec")
	switch name {
	case "", "none", "uncompressed":
		return codec{}, nil
	case "gzip":
		return codec{".gz", func(out io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(out), nil }}, nil
	case "deflate":
		return codec{".deflate", func(out io.Writer) (io.WriteCloser, error) { return zlib.NewWriter(out), nil }}, nil
	case "zstd":
		return codec{".zst", func(out io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(out) }}, nil
	case "bzip2", "snappy", "lz4":
		return codec{}, diag.Unsupported("writing text with the codec %s", name).WithHint("use gzip, zstd or deflate")
	}
	return codec{}, diag.New(diag.CodecNotAvailableWithAvailableCodecsSuggestion, "there is no codec %q", name).
		WithHint("use gzip, zstd, deflate or none")
}

// encodingOf returns the encoding that the options name, or nil for UTF-8, and whether a line break has several bytes.
func encodingOf(o records.Options) (_ encoding.Encoding, isWide bool, _ error) {
	name, _ := o.Lookup("encoding", "charset")
	switch strings.ToUpper(name) {
	case "", "UTF-8":
		return nil, false, nil
	case "ISO-8859-1":
		return charmap.ISO8859_1, false, nil
	case "US-ASCII":
		return ascii{}, false, nil
	case "UTF-16":
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM), true, nil
	case "UTF-16BE":
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), true, nil
	case "UTF-16LE":
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), true, nil
	case "UTF-32":
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM), true, nil
	}
	// Spark 4 has only those above. Our own option tidy adds those that spreadsheets write.
	if page := CodePage(name); page != nil && o.Flag("tidy", false) {
		return page, false, nil
	}
	return nil, false, diag.New(diag.InvalidParameterValueCharset, "there is no encoding %q", name).
		WithHint("use UTF-8, ISO-8859-1, US-ASCII, UTF-16, UTF-16BE, UTF-16LE or UTF-32")
}

// CodePage returns the encoding with a name such as windows-1252 or ISO-8859-15, or nil.
func CodePage(name string) *charmap.Charmap {
	for _, known := range charmap.All {
		page, isPage := known.(*charmap.Charmap)
		if isPage && strings.EqualFold(strings.ReplaceAll(page.String(), " ", "-"), name) {
			return page
		}
	}
	return nil
}

// ascii reads every other byte as U+FFFD, and writes every other character as a question mark.
type ascii struct{}

func outsideASCII(replacement rune) transform.Transformer {
	return runes.Map(func(r rune) rune {
		if r >= utf8.RuneSelf {
			return replacement
		}
		return r
	})
}

func (ascii) NewDecoder() *encoding.Decoder {
	decode := transform.Chain(charmap.ISO8859_1.NewDecoder(), outsideASCII(utf8.RuneError))
	return &encoding.Decoder{Transformer: decode}
}

func (ascii) NewEncoder() *encoding.Encoder { return &encoding.Encoder{Transformer: outsideASCII('?')} }
