// Package formats knows the formats of tables and files, and their options. It is generated from spec/formats.spec.
package formats

import (
	"maps"
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
)

// Format is one that Spark or its usual plug-ins have.
type Format struct {
	Name  string // in lower case
	Title string // for messages
	// Plain says that its tables are only files, which we read and write.
	Plain bool
	// Logged says that its tables keep a log of versions, which we read and extend.
	Logged bool
	// ByPath says that it may stand in the place of a database: parquet.`path`.
	ByPath bool
}

// option is one of a reader or a writer.
type option struct {
	// names has the usual one first. An option without any is named by its key, and only the session sets it.
	names []string
	// key is the config key that stands in for it, if one does.
	key string
	// formats have it. If there are none, all do.
	formats []string
}

// Named returns the zero Format for a name that is unknown.
func Named(name string) Format {
	if i := slices.IndexFunc(all, func(f Format) bool { return f.Name == name }); i >= 0 {
		return all[i]
	}
	return Format{}
}

// Plain returns the names of the plain formats.
func Plain() (names []string) {
	for _, f := range all {
		if f.Plain {
			names = append(names, f.Name)
		}
	}
	return names
}

// Refusal is the error of a format that nothing here can read or write.
func Refusal(name string) error {
	d := diag.New(diag.DataSourceNotFound, "there is no format %q", name)
	if isClassName := strings.Contains(name, "."); isClassName || Named(name).Name != "" {
		d = diag.Unsupported("the format %q", name)
	}
	if name == "orc" {
		return d.WithHint("convert the files to Parquet, as with pyarrow.orc, or run the job on a Spark cluster")
	}
	names := Plain()
	last := len(names) - 1
	return d.WithHint("the formats are %s and %s", strings.Join(names[:last], ", "), names[last])
}

func (o option) isNamed(name string) bool {
	return slices.ContainsFunc(o.names, func(own string) bool { return strings.EqualFold(own, name) })
}

func isSetting(name string) bool {
	return slices.ContainsFunc(options, func(o option) bool { return o.names == nil && strings.EqualFold(o.key, name) })
}

// CheckOptions refuses a name that no format has, where Spark would pass over it.
// It is a slip, or meant for another engine.
func CheckOptions(given map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if isSetting(name) || slices.ContainsFunc(options, func(o option) bool { return o.isNamed(name) }) {
			continue
		}
		var known []string
		for _, o := range options {
			known = append(known, o.names...)
		}
		slices.Sort(known)
		return diag.New(diag.IncqlUnknown, "nothing is known of the option %q, which might change the result", name).
			Suggest(name, slices.Compact(known))
	}
	return nil
}

// Config is a session's config keys.
type Config interface {
	IsSet(key string) bool
	Get(key string) (string, bool)
}

// Options returns the options of a read or a write, with those added that the session sets and the caller does not.
func Options(format string, given map[string]string, config Config) map[string]string {
	merged := map[string]string{}
	maps.Copy(merged, given)
	maps.DeleteFunc(merged, func(name, _ string) bool { return isSetting(name) })
	for _, o := range options {
		applies := o.formats == nil || slices.Contains(o.formats, format)
		if o.key == "" || !applies || !config.IsSet(o.key) {
			continue
		}
		if o.names == nil {
			merged[o.key], _ = config.Get(o.key)
		} else if !slices.ContainsFunc(slices.Collect(maps.Keys(given)), o.isNamed) {
			merged[o.names[0]], _ = config.Get(o.key)
		}
	}
	return merged
}
