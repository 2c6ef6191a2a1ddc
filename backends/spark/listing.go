package spark

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	pb "github.com/incql/incql/ir/sparkpb"
)

// listedRead is a read by path of a source that has its files. In Spark a frame keeps those that it found first,
// whereas the cluster lists the path anew for each query of ours.
type listedRead struct {
	source *plan.Source
	sent   *pb.Read_DataSource
}

// withoutWildcards keeps Spark from taking a file's name for a pattern.
var withoutWildcards = strings.NewReplacer(
	`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`,
)

// filesOf returns the files that the cluster finds for a source now, sorted.
func (a *Adapter) filesOf(ctx context.Context, source *plan.Source) (files []string, err error) {
	question := &pb.AnalyzePlanRequest_InputFiles{Plan: rootPlan(filesRelation(source))}
	err = a.inSession(ctx, settingsOf(source.Mode), readNeeds(source), func(s *session) error {
		response, err := s.AnalyzePlan(ctx, &pb.AnalyzePlanRequest{
			SessionId: s.id, ClientObservedServerSideSessionId: s.serverID, UserContext: s.user, ClientType: s.agent,
			Analyze: &pb.AnalyzePlanRequest_InputFiles_{InputFiles: question},
		})
		files = response.GetInputFiles().GetFiles()
		return err
	})
	if err != nil {
		return nil, err
	}
	for i, file := range files {
		if files[i], err = url.PathUnescape(file); err != nil {
			return nil, diag.New(diag.BackendFailed, "the cluster names a file of %s by a bad URL", source)
		}
	}
	slices.Sort(files)
	return files, nil
}

// holdToFiles makes a read name its files one by one, if the path has gained others. That is slower than a path.
func (a *Adapter) holdToFiles(ctx context.Context, read listedRead) error {
	source := read.source
	now, err := a.filesOf(ctx, source)
	files := xslices.Map(source.Files, func(file plan.File) string { return file.Path })
	if err != nil || slices.Equal(now, files) {
		return err
	}
	isGone := func(file string) bool {
		_, found := slices.BinarySearch(now, file)
		return !found
	}
	if slices.ContainsFunc(files, isGone) {
		return diag.New(diag.IncqlUncovered, "%s has lost files since the frame was made of it", source).
			WithHint("read the path anew")
	}
	options := map[string]string{}
	maps.Copy(options, source.Options)
	isBase := func(option string) bool { return strings.EqualFold(option, "basePath") }
	mayHavePartitions := slices.ContainsFunc(files, func(file string) bool { return strings.Contains(file, "=") })
	if mayHavePartitions && !slices.ContainsFunc(slices.Collect(maps.Keys(options)), isBase) {
		if len(source.Paths) != 1 || strings.ContainsAny(source.Paths[0], `*?[{\`) {
			return diag.New(diag.IncqlUncovered, "%s has gained files since the frame was made of it", source).
				WithHint("read the paths anew, or give the option basePath")
		}
		options["basePath"] = source.Paths[0]
	}
	read.sent.Paths, read.sent.Options = xslices.Map(files, withoutWildcards.Replace), options
	return nil
}
