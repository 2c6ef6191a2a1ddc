// Package diag defines the one kind of error that the command line, the Go API and the wire share.
package diag

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Code identifies a kind of diagnostic. Where Spark has an error condition, the code is Spark's.
type Code string

// Class groups codes by the exception that a client raises for them.
type Class string

// Severity says whether a diagnostic stops the request.
type Severity string

// The severities.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
)

// Diagnostic is an error or a warning, with its place in the user's code.
type Diagnostic struct {
	Code     Code
	Class    Class
	SQLState string
	Severity Severity
	Message  string
	Hint     string
	Origin   Origin
}

// New returns an error with the class and SQLSTATE that spec/ gives its code.
func New(code Code, format string, args ...any) *Diagnostic {
	class, state := code.facts()
	return &Diagnostic{
		Code: code, Class: class, SQLState: state, Severity: SeverityError, Message: fmt.Sprintf(format, args...),
	}
}

// Unsupported refuses a feature that Prism cannot represent or analyze. The format names the feature.
func Unsupported(format string, args ...any) *Diagnostic {
	return New(IncqlUnsupported, "%s is not supported", fmt.Sprintf(format, args...))
}

// Interrupted returns the error of work that stops because ctx has ended.
func Interrupted(ctx context.Context) *Diagnostic {
	return New(OperationCanceled, "the query was stopped: %v", context.Cause(ctx))
}

// At sets the origin, unless the diagnostic has one already: the innermost place is the most exact.
func (d *Diagnostic) At(origin Origin) *Diagnostic {
	if d.Origin.Source == nil {
		d.Origin = origin
	}
	return d
}

// WithHint says what the user can do.
func (d *Diagnostic) WithHint(format string, args ...any) *Diagnostic {
	d.Hint = fmt.Sprintf(format, args...)
	return d
}

// IsRefusal reports whether IncQL declined a request that Spark might have answered.
func (d *Diagnostic) IsRefusal() bool { return strings.HasPrefix(string(d.Code), "INCQL_") }

// Error returns the diagnostic on one line.
func (d *Diagnostic) Error() string {
	text := fmt.Sprintf("[%s] %s", d.Code, d.Message)
	if d.Origin.Source != nil {
		text = d.Origin.String() + ": " + text
	}
	if d.Hint != "" {
		text += "; " + d.Hint
	}
	return text
}

// Render returns the diagnostic for a terminal, with the source line and a caret.
func (d *Diagnostic) Render() string {
	var out strings.Builder
	if d.Origin.Source != nil {
		out.WriteString(d.Origin.String() + ": ")
	}
	fmt.Fprintf(&out, "%s [%s]: %s\n%s", d.Severity, d.Code, d.Message, d.Origin.Excerpt())
	if d.Hint != "" {
		out.WriteString("  hint: " + d.Hint + "\n")
	}
	return out.String()
}

// From returns the diagnostic in err's chain. Any other error is a fault of ours, and becomes an internal error.
func From(err error) *Diagnostic {
	if d, ok := errors.AsType[*Diagnostic](err); ok {
		return d
	}
	return New(InternalError, "%v", err)
}

// Catch, when deferred, turns a panic with a *Diagnostic into the function's error.
// Deeply recursive code raises diagnostics that way, and catches them at its entry point.
func Catch(err *error) {
	switch raised := recover().(type) {
	case nil:
	case *Diagnostic:
		*err = raised
	default:
		panic(raised)
	}
}

// Check raises an error, for Catch to return.
func Check(err error) {
	if err != nil {
		panic(From(err))
	}
}

// Must returns a result, or raises its error.
func Must[T any](result T, err error) T {
	Check(err)
	return result
}

// Contain is Catch for the top of a goroutine or a request: any other panic of the action is an internal error.
func Contain(work string, action func() error) (err error) {
	defer func() {
		if raised := recover(); raised != nil {
			err = New(InternalError, "%s failed: %v", work, raised)
		}
	}()
	defer Catch(&err)
	return action()
}

// IsCondition reports whether a name is a code, or the part of one before the dot.
func IsCondition(name string) bool {
	return slices.ContainsFunc(codes, func(code Code) bool {
		return string(code) == name || strings.HasPrefix(string(code), name+".")
	})
}
