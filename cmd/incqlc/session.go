package main

import (
	"context"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/incql/incql/backends/spark"
	"github.com/incql/incql/backends/storage"
	"github.com/incql/incql/frontends/client"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/limit"
	"github.com/incql/incql/ir/profile"
)

// sessionFlags say where a session starts: its tables, its profile and its configuration.
type sessionFlags struct {
	catalogs   []string
	warehouse  string
	profile    string
	settings   []string
	root       string
	mounts     []string
	stores     []string
	storeCache int64
	limits     limit.Set

	// keepsTables is set for a command whose tables outlast it by default.
	keepsTables bool

	confined  storage.Root
	mounted   storage.Mounts
	buckets   storage.Buckets
	workspace *client.Workspace
}

func (f *sessionFlags) add(command *cobra.Command) {
	f.profile = profile.Default
	command.Flags().StringArrayVar(&f.catalogs, "catalog", nil,
		"take tables from `PATH`: a file of DDL, or a folder of DDL, Parquet, Avro, CSV and JSON files; repeatable")
	command.Flags().StringVar(&f.warehouse, "warehouse", "", "keep databases and tables in `DIR`")
	addChoice(command, &f.profile, "profile", "the semantic profile", profile.Names()...)
	command.Flags().StringArrayVar(&f.settings, "conf", nil, "set a config key, as `KEY=VALUE`")
	command.Flags().StringVar(&f.root, "root", "", "confine what statements read and write to `DIR`")
	command.Flags().StringArrayVar(&f.mounts, "mount", nil, "serve a URL or a path from a local folder, as `URL=DIR`")
	command.Flags().StringArrayVar(&f.stores, "store", nil,
		"allow reads and writes in a real object store, below `s3://BUCKET[/PREFIX]`; repeatable")
	f.storeCache = storage.DefaultCacheBytes
	command.Flags().Var(amount{&f.storeCache, true, largestSize}, "store-cache",
		"the disk that local copies of a store's objects may take")
	addLimits(command, &f.limits, limit.Depth, limit.Nodes, limit.Columns, limit.TextBytes, limit.PlanBytes)
}

// confine applies --mount, --store, and --root, which must hold the tables.
func (f *sessionFlags) confine() (err error) {
	if f.mounted, err = parseMounts(f.mounts); err != nil {
		return err
	}
	if f.buckets.Folders() == nil { // the engine may have been told of the folder already
		if f.buckets, err = storage.Allow(f.stores, f.storeCache, f.mounted); err != nil {
			return misuse("--store: %v", err)
		}
	}
	if f.root == "" {
		return nil
	}
	if f.confined, err = storage.Within(f.root); err != nil {
		return misuse("--root: there is no folder %s", f.root)
	}
	if f.warehouse != "" && !f.confined.Reaches(f.warehouse) {
		return misuse("--warehouse %s must be inside --root", f.warehouse)
	}
	for _, path := range f.catalogs {
		if info, err := os.Stat(path); err == nil && info.IsDir() && !f.confined.Reaches(path) {
			return misuse("--catalog %s must be inside --root", path)
		}
	}
	return nil
}

func (f *sessionFlags) configured() (*profile.Profile, error) {
	configured, err := profile.Named(f.profile)
	for _, setting := range f.settings {
		key, text, ok := strings.Cut(setting, "=")
		if !ok {
			return nil, misuse("--conf takes KEY=VALUE, not %q", setting)
		}
		if err == nil {
			configured, err = configured.SetAtStart(strings.TrimSpace(key), strings.TrimSpace(text))
		}
		if warning := profile.Warning(strings.TrimSpace(key)); warning != nil {
			logWarning(warning)
		}
	}
	return configured, err
}

func logWarning(warning *diag.Diagnostic) { slog.Warn(warning.Error()) }

// open returns a session that has run the catalog's DDL, with the workspace's options completed from the flags.
// Its tables are those of the cluster, if there is one. If the options have a backend, the caller closes f.
func (f *sessionFlags) open(
	ctx context.Context, options client.Options, cluster *spark.Adapter,
) (_ *client.Session, err error) {
	if options.Profile, err = f.configured(); err != nil {
		return nil, err
	}
	if options.Backend != nil && options.DryRun == nil {
		if options.Profile, err = client.InMachineZone(options.Profile); err != nil {
			return nil, err
		}
	}
	tables, err := f.tables(cluster)
	if err != nil {
		return nil, err
	}
	options.Limits, options.Warn = &f.limits, logWarning
	if f.workspace, err = client.Open(ctx, options, tables); err != nil {
		return nil, err
	}
	return f.workspace.NewSession("incqlc"), nil
}

func (f *sessionFlags) tables(cluster *spark.Adapter) (tables client.Tables, err error) {
	switch {
	case cluster == nil:
	case f.root != "":
		return tables, misuse("--root does not go with a cluster, which reads its own files")
	case f.mounts != nil:
		return tables, misuse("--mount does not go with a cluster, which reads its own files")
	case f.stores != nil:
		return tables, misuse("--store does not go with a cluster, which reads its own files")
	case f.warehouse != "":
		return tables, misuse("--warehouse does not go with a cluster, which has its own tables")
	default:
		tables.Cluster = &catalog.Storage{Catalog: cluster, Provider: cluster}
	}
	if err := f.confine(); err != nil {
		return tables, err
	}
	tables.Mounts, tables.Buckets = f.mounted, f.buckets
	tables.Root, tables.Warehouse, tables.Lasting = f.confined, f.warehouse, f.keepsTables
	err = addCatalogs(&tables, f.catalogs, &f.limits)
	return tables, err
}

// Close removes the temporary warehouse.
func (f *sessionFlags) Close() error { return f.workspace.Close() }
