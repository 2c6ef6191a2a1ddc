package kernel

import "strings"

// byteSet is some bytes. strings.Trim would build such a table anew for each text.
type byteSet [256]bool

func bytesOf(characters string) (set *byteSet) {
	set = new(byteSet)
	for _, b := range []byte(characters) {
		set[b] = true
	}
	return set
}

// after returns a text without the members that it starts with.
func (s *byteSet) after(text string) string {
	at := 0
	for at < len(text) && s[text[at]] {
		at++
	}
	return text[at:]
}

func (s *byteSet) hasAll(text string) bool { return s.after(text) == "" }

const alphanumerics = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

var (
	letterBytes, digitBytes = bytesOf(alphanumerics[:52]), bytesOf(alphanumerics[52:])
	hexBytes                = bytesOf("0123456789abcdefABCDEF")
	labelBytes, wordBytes   = bytesOf(alphanumerics + "-"), bytesOf(alphanumerics + "-_")
	queryBytes              = bytesOf(alphanumerics + "-_!.~'()*:@&=+$,;/?")
)

// plainURL is scheme://host[:port][/path][?query][#ref] in ASCII, which needs none of urlParts' regular expressions.
type plainURL struct {
	scheme, authority, host, file, path, query, ref string
	hasQuery, hasRef                                bool
}

func cutPlainURL(text string) (u plainURL, ok bool) {
	const mostPortDigits = 9
	var rest string
	if u.scheme, rest, ok = strings.Cut(text, "://"); !ok || u.scheme == "" || !letterBytes.hasAll(u.scheme) {
		return u, false
	}
	rest, u.ref, u.hasRef = strings.Cut(rest, "#")
	end := strings.IndexAny(rest, "/?")
	if end < 0 {
		end = len(rest)
	}
	u.authority, u.file = rest[:end], rest[end:]
	u.path, u.query, u.hasQuery = strings.Cut(u.file, "?")
	var port string
	u.host, port, _ = strings.Cut(u.authority, ":")
	return u, isPlainHost(u.host) && len(port) <= mostPortDigits && digitBytes.hasAll(port) &&
		isEscaped(u.file) && isEscaped(u.ref)
}

// isPlainHost reports whether a host is labels of which the last starts with a letter.
func isPlainHost(host string) bool {
	var last string
	for last = range strings.SplitSeq(host, ".") {
		if last == "" || last[0] == '-' || last[len(last)-1] == '-' || !labelBytes.hasAll(last) {
			return false
		}
	}
	return letterBytes[last[0]]
}

// isEscaped reports whether a text has only the characters of a query, and escapes such as %20.
func isEscaped(text string) bool {
	for text != "" {
		if text = queryBytes.after(text); text == "" {
			break
		}
		if len(text) < 3 || text[0] != '%' || !hexBytes.hasAll(text[1:3]) {
			return false
		}
		text = text[3:]
	}
	return true
}

func (u *plainURL) part(name string) (string, bool) {
	switch name {
	case "PROTOCOL":
		return u.scheme, true
	case "AUTHORITY":
		return u.authority, true
	case "HOST":
		return u.host, true
	case "FILE":
		return u.file, true
	case "PATH":
		return u.path, true
	case "QUERY":
		return u.query, u.hasQuery
	case "REF":
		return u.ref, u.hasRef
	}
	return "", false
}

// parameter returns the first value of a key in a query.
func parameter(query, key string) (string, bool) {
	for pair := range strings.SplitSeq(query, "&") {
		if name, text, found := strings.Cut(pair, "="); found && name == key {
			return text, true
		}
	}
	return "", false
}
