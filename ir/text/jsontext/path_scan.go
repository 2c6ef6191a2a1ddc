package jsontext

import (
	"slices"
	"strings"
)

// In is Parse and Pick.
func (p Path) In(text string) (string, bool) {
	if found, matches, isSure := p.find(text); isSure {
		return found, matches
	}
	if root, ok := Parse(text); ok {
		return p.Pick(root)
	}
	return "", false
}

// find builds nothing but what matches. It is sure of its answer for standard JSON, and a path without wildcards.
func (p Path) find(text string) (found string, matches, isSure bool) {
	s := NewScanner(text)
	if first := s.Peek(); first != '{' && first != '[' || len(p) > Deepest {
		return "", false, false
	}
	var written string
	if !p.scan(&s, &written) {
		return "", false, false
	}
	found, matches = bareText(written)
	return found, matches, true
}

// scan takes a value, and sets written to the first match within it.
func (p Path) scan(s *Scanner, written *string) (ok bool) {
	switch {
	case len(p) == 0:
		*written, ok = s.Value()
		return ok
	case p[0].every:
		return false
	case p[0].key != "" && s.Accept('{'):
		return p.scanItems(s, '}', written)
	case p[0].indexed && s.Accept('['):
		return p.scanItems(s, ']', written)
	}
	_, ok = s.Value()
	return ok
}

func (p Path) scanItems(s *Scanner, closer byte, written *string) bool {
	for i := 0; ; i++ {
		more, ok := s.Next(closer, i == 0)
		if !more {
			return ok
		}
		isWanted := i == p[0].index
		if closer == '}' {
			var key string
			key, ok = s.Key()
			isWanted = key == p[0].key && s.Peek() != 'n'
		}
		if ok && isWanted && *written == "" {
			ok = p[1:].scan(s, written)
		} else if ok {
			_, ok = s.Value()
		}
		if !ok {
			return false
		}
	}
}

// Member returns the last value of a key in an object, as Pick writes it. A null is none.
func Member(text, key string) (string, bool) {
	s, written := NewScanner(text), ""
	more, ok := false, s.Accept('{')
	if ok {
		more, ok = s.Next('}', true)
	}
	for more {
		name, isKey := s.Key()
		item, isValue := s.Value()
		if name == key && item != "null" {
			written = item
		}
		if more, ok = s.Next('}', false); !isKey || !isValue {
			more, ok = false, false
		}
	}
	if ok {
		return bareText(written)
	}
	return memberOfTree(text, key)
}

func memberOfTree(text, key string) (string, bool) {
	root, ok := Parse(text)
	for _, item := range slices.Backward(root.Items) {
		if ok && root.Kind == Object && item.Key == key && item.Kind != Null {
			return Path{}.Pick(item)
		}
	}
	return "", false
}

// bareText is Pick of a whole value in standard JSON, or of none.
func bareText(written string) (string, bool) {
	switch s := NewScanner(written); {
	case written == "":
		return "", false
	case written[0] == '"':
		return s.Quoted()
	case written[0] != '{' && written[0] != '[' && !strings.ContainsAny(written, ".eE-"):
		return written, true
	}
	node, _ := Parse(written)
	return node.String(), true
}
