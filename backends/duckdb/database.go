//go:build cgo

package duckdb

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	duck "github.com/duckdb/duckdb-go-bindings"

	"github.com/incql/incql/backends/duckdb/internal/sqlgen"
	"github.com/incql/incql/ir/diag"
)

// database is one in-memory DuckDB. It holds nothing that outlives a run, and so can be replaced.
// The engine's mutex guards it.
type database struct {
	handle    duck.Database
	spill     string
	functions map[string]bool
	runs      int
}

func openDatabase(options Options) (*database, error) {
	d := &database{spill: filepath.Join(os.TempDir(), "incql-spill-"+rand.Text()), functions: map[string]bool{}}
	settings := map[string]string{
		"autoinstall_known_extensions": "false", "autoload_known_extensions": "false", "allow_community_extensions": "false",
		"temp_directory": filepath.Join(d.spill, "blocks"), "memory_limit": options.MemoryLimit,
		"max_expression_depth": strconv.Itoa(sqlgen.Deepest),
		// The cache knows a file by its name and time, and would miss a quick overwrite.
		"enable_external_file_cache": "false",
		// Without them, an idle process keeps much of what its largest query used.
		"allocator_background_threads": "true",
	}
	if options.Threads > 0 {
		settings["threads"] = strconv.Itoa(options.Threads)
	}
	var config duck.Config
	duck.CreateConfig(&config)
	defer duck.DestroyConfig(&config)
	for name, setting := range settings {
		if setting != "" && duck.SetConfig(config, name, setting) != duck.StateSuccess {
			return nil, diag.New(diag.InvalidConfValueTypeMismatch, "DuckDB does not accept %q as its %s", setting, name)
		}
	}
	if err := os.Mkdir(d.spill, 0o700); err != nil {
		return nil, diag.New(diag.InternalError, "cannot make a temporary folder for DuckDB: %v", err)
	}
	var message string
	if duck.OpenExt(":memory:", &d.handle, config, &message) != duck.StateSuccess {
		_ = d.free()
		return nil, diag.New(diag.InternalError, "cannot open DuckDB: %s", message)
	}
	if err := d.confine(options.Roots); err != nil {
		_ = d.free()
		return nil, err
	}
	return d, nil
}

// confine keeps the database to the folders, if there are any.
func (d *database) confine(folders []string) error {
	if len(folders) == 0 {
		return nil
	}
	var roots []string
	for _, root := range folders {
		absolute, err := filepath.Abs(root)
		if err != nil {
			return diag.New(diag.PathNotFound, "cannot resolve %s: %v", root, err)
		}
		roots = append(roots, sqlgen.StringLiteral(absolute))
		if target, err := filepath.EvalSymlinks(absolute); err == nil && target != absolute {
			roots = append(roots, sqlgen.StringLiteral(target))
		}
	}
	var connection duck.Connection
	duck.Connect(d.handle, &connection)
	defer duck.Disconnect(&connection)
	return execute(connection,
		"SET allowed_directories = ["+strings.Join(roots, ", ")+"]; SET enable_external_access = false; "+
			"SET allowed_configs = ['enable_progress_bar', 'enable_progress_bar_print', 'streaming_buffer_size']; "+
			"SET lock_configuration = true")
}

func execute(connection duck.Connection, sql string) error {
	var result duck.Result
	defer duck.DestroyResult(&result)
	if duck.Query(connection, sql, &result) != duck.StateSuccess {
		return translate(duck.ResultError(&result))
	}
	return nil
}

// connect returns a connection that has the functions of a query.
func (d *database) connect(query *sqlgen.Query) (connection duck.Connection, err error) {
	if duck.Connect(d.handle, &connection) != duck.StateSuccess {
		return connection, diag.New(diag.InternalError, "DuckDB refused a connection")
	}
	provide := func(name string, add func() bool) {
		if err == nil && !d.functions[name] {
			if d.functions[name] = add(); !d.functions[name] {
				duck.Disconnect(&connection)
				err = diag.New(diag.InternalError, "DuckDB refused the function %s", name)
			}
		}
	}
	for _, callback := range query.Callbacks {
		provide(callback.Function(), func() bool { return register(connection, callback) })
	}
	if len(query.Scans) > 0 {
		provide(sqlgen.ScanFunction, func() bool { return registerScan(connection) })
	}
	return connection, err
}

// answers reports whether the database still runs queries. After a fatal error, it runs none.
func (d *database) answers() bool {
	var connection duck.Connection
	defer duck.Disconnect(&connection)
	return duck.Connect(d.handle, &connection) == duck.StateSuccess && execute(connection, "SELECT 1") == nil
}

func (d *database) free() error {
	duck.Close(&d.handle)
	return os.RemoveAll(d.spill)
}
