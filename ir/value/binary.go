package value

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/incql/incql/ir/types"
)

// BinaryStyle is how show, CSV and XML spell a binary. It is the value of spark.sql.binaryOutputStyle.
type BinaryStyle string

// The styles.
const (
	BinarySpaced BinaryStyle = "HEX_DISCRETE" // [01 FF], as is the zero style
	BinaryHex    BinaryStyle = "HEX"          // 01FF
	BinaryBase64 BinaryStyle = "BASE64"       // Af8
	BinaryBasic  BinaryStyle = "BASIC"        // [1, -1]
	BinaryText   BinaryStyle = "UTF-8"
)

// Show is the function of that name, with binaries in the style.
func (s BinaryStyle) Show(v Value, t *types.Type, zone *time.Location) string {
	return printer{zone: zone, null: "NULL", binary: s.Format}.text(v, t)
}

// Format spells a binary.
func (s BinaryStyle) Format(data []byte) string {
	switch s {
	case BinaryHex:
		return fmt.Sprintf("%X", data)
	case BinaryBase64:
		return base64.RawStdEncoding.EncodeToString(data)
	case BinaryBasic:
		return "[" + join(len(data), func(i int) string { return strconv.Itoa(int(int8(data[i]))) }) + "]"
	case BinaryText:
		text, _ := unicode.UTF8.NewDecoder().Bytes(data) // it replaces what it cannot read
		return string(text)
	}
	return fmt.Sprintf("[% X]", data)
}

// Parse reads what Format writes, and reports whether a text is that. Hexadecimal digits that are none give null.
func (s BinaryStyle) Parse(text string) (Value, bool) {
	items := strings.TrimSuffix(strings.TrimPrefix(text, "["), "]")
	switch s {
	case BinaryHex:
		if data, err := hex.DecodeString(strings.Repeat("0", len(text)%2) + text); err == nil {
			return data, true
		}
		return nil, true
	case BinaryBase64:
		encoding := base64.RawStdEncoding
		if strings.HasSuffix(text, "=") {
			encoding = base64.StdEncoding
		}
		data, err := encoding.DecodeString(text)
		return data, err == nil && !strings.ContainsAny(text, "\r\n")
	case BinaryBasic:
		return parseBytes(strings.Split(strings.TrimRight(items, ","), ","), func(item string) (byte, bool) {
			n, err := strconv.ParseInt(strings.TrimSpace(item), 10, 8)
			return byte(n), err == nil
		})
	case BinaryText:
		return []byte(text), true
	}
	if items == "" {
		return []byte{}, true
	}
	return parseBytes(strings.Split(items, " "), func(item string) (byte, bool) {
		n, err := strconv.ParseUint(item, 16, 8)
		return byte(n), err == nil && len(item) == 2
	})
}

func parseBytes(items []string, parse func(string) (byte, bool)) (Value, bool) {
	data := make([]byte, len(items))
	for i, item := range items {
		var ok bool
		if data[i], ok = parse(item); !ok {
			return nil, false
		}
	}
	return data, true
}
