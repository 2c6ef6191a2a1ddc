package kernel

import (
	"context"
	"fmt"
	"maps"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/regex"
	"github.com/incql/incql/ir/value"
)

// urlGrammar is RFC 2396 as Java's URI reads it. Go's net/url takes other texts, and cuts them differently.
var urlGrammar = sync.OnceValue(func() (g struct{ uri, server, registry, hostname *regexp.Regexp }) {
	chars := func(more string) string {
		return `(?:[\w\-!.~'()*` + more + `]|%[0-9a-fA-F]{2}|[^\x00-\x{9f}\p{Z}])`
	}
	uric, path := chars(`;/?:@&=+$,\[\]`), chars(`:@&=+$,;/`)
	g.uri = regexp.MustCompile(`^(?:(?P<PROTOCOL>[a-zA-Z][a-zA-Z0-9+.\-]*):)?(?://(?P<AUTHORITY>[^/?#]*))?(?P<PATH>` +
		path + `*)` +
		`(?:\?(?P<QUERY>` + uric + `*))?(?:#(?P<REF>` + uric + `*))?$`)
	g.server = regexp.MustCompile(`^(?:(?P<USERINFO>` + chars(`;:&=+$,`) +
		`*)@)?(?P<HOST>\[[^\]]+\]|[a-zA-Z0-9.\-]+)(?::(?P<port>\d*))?$`)
	g.registry = regexp.MustCompile(`^` + chars(`$,;:@&=+`) + `+$`)
	const label, octet = `[a-zA-Z0-9](?:[a-zA-Z0-9\-]*[a-zA-Z0-9])?`, `0*(?:25[0-5]|2[0-4]\d|1?\d?\d)`
	g.hostname = regexp.MustCompile(`^(?:(?:` + label + `|(?:` + label +
		`\.)+[a-zA-Z](?:[a-zA-Z0-9\-]*[a-zA-Z0-9])?)\.?|(?:` + octet + `\.){3}` + octet + `)$`)
	return g
})

// namedGroups returns the groups that take part in a match, or nil if there is none.
func namedGroups(pattern *regexp.Regexp, text string) map[string]string {
	bounds := pattern.FindStringSubmatchIndex(text)
	if bounds == nil {
		return nil
	}
	groups := map[string]string{}
	for i, name := range pattern.SubexpNames() {
		if name != "" && bounds[2*i] >= 0 {
			groups[name] = text[bounds[2*i]:bounds[2*i+1]]
		}
	}
	return groups
}

// urlParts returns the parts that a URL has, under the names that parse_url takes, or nil if it is malformed.
func urlParts(url string) map[string]string {
	parts := namedGroups(urlGrammar().uri, url)
	scheme, rest, _ := strings.Cut(url, ":")
	if rest != "" && rest[0] != '/' && rest[0] != '#' && !strings.ContainsAny(scheme, "/?#") {
		// An opaque URL, such as mailto:a@b, takes the characters of a query.
		if parts = namedGroups(urlGrammar().uri, scheme+":?"+rest); parts["PROTOCOL"] == "" {
			return nil
		}
		delete(parts, "PATH")
		delete(parts, "QUERY")
		return parts
	}
	authority, hasAuthority := parts["AUTHORITY"]
	switch {
	case parts == nil, len(scheme) < len(url) && !strings.ContainsAny(scheme, "/?#") &&
		(parts["PROTOCOL"] == "" || !strings.HasPrefix(rest, "/")):
		return nil
	case hasAuthority && authority == "":
		if delete(parts, "AUTHORITY"); strings.HasSuffix(url, "//") && parts["PATH"] == "" &&
			!strings.ContainsAny(url, "?#") {
			return nil
		}
	case hasAuthority && !addServer(parts, authority) && !urlGrammar().registry.MatchString(authority):
		return nil
	}
	parts["FILE"] = parts["PATH"]
	if query, ok := parts["QUERY"]; ok {
		parts["FILE"] += "?" + query
	}
	return parts
}

// addServer adds the host and the user of an authority, if it names a server.
func addServer(parts map[string]string, authority string) bool {
	server := namedGroups(urlGrammar().server, authority)
	valid := urlGrammar().hostname.MatchString(server["HOST"])
	if bracketed, ok := strings.CutPrefix(server["HOST"], "["); ok {
		address, err := netip.ParseAddr(strings.TrimSuffix(bracketed, "]"))
		valid = err == nil && address.Is6()
	}
	if _, err := strconv.ParseInt("0"+server["port"], 10, 32); err != nil || !valid {
		return false
	}
	delete(server, "port")
	maps.Copy(parts, server)
	return true
}

func urlPart(ctx context.Context, call *plan.Call) (Func, error) {
	part := func(args list) (value.Value, error) {
		if url, ok := cutPlainURL(args[0].(string)); ok {
			return orNull(url.part(args[1].(string))), nil
		}
		parts := urlParts(args[0].(string))
		if parts == nil {
			return failure(call, diag.New(diag.InvalidURL, "%.200q is no URL", args[0]).
				WithHint("try_parse_url gives null instead"))
		}
		text, found := parts[args[1].(string)]
		return orNull(text, found), nil
	}
	if len(call.Args) == 2 {
		return part, nil
	}
	// Spark takes the key for a regular expression.
	return prepared(2, func(_ *plan.Call, key string) (Func, error) {
		pattern, err := regex.Compile("(&|^)" + key + "=([^&]*)")
		isWord := wordBytes.hasAll(key)
		return func(args list) (value.Value, error) {
			if args[1] != "QUERY" {
				return nil, nil
			}
			query, err := part(args)
			if query == nil {
				return nil, err
			}
			if isWord {
				return orNull(parameter(query.(string), key)), nil
			}
			matches, err := pattern.Find(ctx, []rune(query.(string)), 1)
			if len(matches) == 0 {
				return nil, err
			}
			return matches[0].Group(2), nil
		}, err
	})(call)
}

var encodeURL = pure1(func(text string) string {
	var encoded []byte
	for _, b := range []byte(text) {
		switch {
		case b == ' ':
			encoded = append(encoded, '+')
		case 'a' <= b|0x20 && b|0x20 <= 'z' || strings.IndexByte("0123456789.-*_", b) >= 0:
			encoded = append(encoded, b)
		default:
			encoded = fmt.Appendf(encoded, "%%%02X", b)
		}
	}
	return string(encoded)
})

var decodeURL = checked1(func(_ *plan.Call, text string) (value.Value, error) {
	var decoded []byte
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '+':
			decoded = append(decoded, ' ')
		case '%':
			b, err := strconv.ParseInt(text[i+1:min(i+3, len(text))], 16, 16)
			if i += 2; err != nil || b < 0 || i >= len(text) {
				return nil, diag.New(diag.CannotDecodeURL, "%.200q has a malformed escape", text).
					WithHint("try_url_decode gives null instead")
			}
			decoded = append(decoded, byte(b))
		default:
			decoded = append(decoded, text[i])
		}
	}
	return unicode.UTF8.NewDecoder().String(string(decoded))
})
