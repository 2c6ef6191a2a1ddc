package profile

import "github.com/incql/incql/ir/value"

// KeyBinaryStyle is the key behind BinaryStyle.
const KeyBinaryStyle = "spark.sql.binaryOutputStyle"

// BinaryStyle returns how a binary is shown, or the zero style if the session names none.
func (p *Profile) BinaryStyle() value.BinaryStyle {
	style, _ := p.Get(KeyBinaryStyle)
	return value.BinaryStyle(style)
}

// RebasesAvro reports whether old dates are read from Avro, or written to it, other than as they are.
func (p *Profile) RebasesAvro() bool {
	read, _ := p.Get("spark.sql.avro.datetimeRebaseModeInRead")
	written, _ := p.Get("spark.sql.avro.datetimeRebaseModeInWrite")
	return read != "CORRECTED" || written != "CORRECTED"
}
