package kernel

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/value"
)

var toBase64 = appending(func(out, data []byte) []byte {
	const lineBytes = 57
	for ; len(data) > lineBytes; data = data[lineBytes:] {
		out = append(base64.StdEncoding.AppendEncode(out, data[:lineBytes]), "\r\n"...)
	}
	return base64.StdEncoding.AppendEncode(out, data)
})

var fromBase64 = checked1(func(_ *plan.Call, text string) (value.Value, error) {
	if data, ok := decodeBase64(text, func(rune) bool { return true }); ok {
		return data, nil
	}
	return nil, diag.New(diag.InvalidArgument, "the Base64 text '%s' has a wrong end", text)
})

// decodeBase64 needs no padding, but checks any that is there. Characters outside the alphabet must pass ignored.
func decodeBase64(text string, ignored func(rune) bool) ([]byte, bool) {
	ok := strings.Count(text, "=") < 2 || strings.Contains(text, "==")
	text = strings.Map(func(r rune) rune {
		if strings.ContainsRune("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=", r) {
			return r
		}
		ok = ok && ignored(r)
		return -1
	}, text)
	digits := strings.TrimRight(text, "=")
	data, err := base64.RawStdEncoding.DecodeString(digits)
	return data, ok && err == nil && (digits == text || len(digits)%4 > 0 && len(text)-len(digits) >= 4-len(digits)%4)
}

var toBinary = always(func(args []value.Value) (value.Value, error) {
	text, format := args[0].(string), "hex"
	if len(args) > 1 {
		format = strings.ToLower(args[1].(string))
	}
	switch format {
	case "utf-8", "utf8":
		return []byte(text), nil
	case "hex":
		if data, err := hex.DecodeString("0"[:len(text)%2] + text); err == nil {
			return data, nil
		}
	case "base64":
		data, ok := decodeBase64(text, func(r rune) bool { return strings.ContainsRune(" \t\n\v\f\r", r) })
		if ok && strings.Count(text, "=") <= (3-len(data)%3)%3 {
			return data, nil
		}
	}
	return nil, diag.New(diag.ConversionInvalidInput, "'%s' is not valid %s", text, format).
		WithHint("try_to_binary gives null instead")
})

// charset returns an encoding, and the byte order mark that it writes first.
func charset(name string) (encoding.Encoding, string, error) {
	switch strings.ToLower(name) {
	case "utf-8":
		return unicode.UTF8, "", nil
	case "us-ascii", "iso-8859-1":
		return charmap.ISO8859_1, "", nil
	case "utf-16":
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "\xfe\xff", nil
	case "utf-16be":
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "", nil
	case "utf-16le":
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "", nil
	case "utf-32":
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), "", nil
	}
	return nil, "", diag.New(diag.InvalidParameterValueCharset,
		"the character set %s is none of iso-8859-1, us-ascii, utf-8, utf-16, utf-16be, utf-16le and utf-32", name)
}

func checkCoding(call *plan.Call, name, text string, ok bool) error {
	if !ok || strings.EqualFold(name, "us-ascii") && !isASCII(text) {
		return diag.New(diag.MalformedCharacterCoding, "%s met a value that is not valid in %s", call.Name, name)
	}
	return nil
}

var encodeText = checked2(func(call *plan.Call, text, name string) (value.Value, error) {
	coding, mark, err := charset(name)
	if err != nil || text == "" {
		return []byte{}, err
	}
	encoded, err := coding.NewEncoder().String(text)
	return []byte(mark + encoded), checkCoding(call, name, text, err == nil)
})

var decodeText = checked2(func(call *plan.Call, data []byte, name string) (value.Value, error) {
	coding, _, err := charset(name)
	if err != nil {
		return nil, err
	}
	var found bool
	switch strings.ToLower(name) {
	case "utf-16":
		if data, found = bytes.CutPrefix(data, []byte("\xff\xfe")); found {
			coding = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
		} else {
			data = bytes.TrimPrefix(data, []byte("\xfe\xff"))
		}
	case "utf-32":
		if data, found = bytes.CutPrefix(data, []byte("\xff\xfe\x00\x00")); found {
			coding = utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
		} else {
			data = bytes.TrimPrefix(data, []byte("\x00\x00\xfe\xff"))
		}
	}
	// A decoder replaces what is malformed, so only valid input comes back the same.
	text, err := coding.NewDecoder().String(string(data))
	again, _ := coding.NewEncoder().String(text)
	return text, checkCoding(call, name, text, err == nil && again == string(data))
})

var (
	isValidText   = pure1(func(v value.Value) bool { return utf8.ValidString(textOf(v)) })
	makeValidText = checked1(func(_ *plan.Call, v value.Value) (value.Value, error) {
		return unicode.UTF8.NewDecoder().String(textOf(v))
	})
	validText = checked1(func(_ *plan.Call, v value.Value) (value.Value, error) {
		if text := textOf(v); utf8.ValidString(text) {
			return text, nil
		}
		return nil, diag.New(diag.InvalidUtf8String, "%+q is not valid UTF-8", textOf(v))
	})
)
