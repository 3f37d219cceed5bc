package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/pipeline/query"
	"github.com/blastradius/blastradius/pipeline/session"
)

func consumersCommand(p Process) *cobra.Command {
	var request query.ConsumerRequest
	cmd := &cobra.Command{
		Use:   "consumers NAME...",
		Short: "Say which indexed repositories use an artifact, and how they pin it",
		Long:  "A name may be a glob, or NAME@RANGE. With -, a list of them is read from stdin, one on each line.",
		Example: "  blastradius consumers actions/checkout\n  blastradius consumers redis --type docker_image\n  blastradius consumers lodash --to 4.17.21\n" +
			"  blastradius consumers debug@4.4.2 'chalk@>=5.6.1 <5.6.2'\n  blastradius consumers - < bad-versions.txt",
		Args: cobra.MinimumNArgs(1),
	}
	cmd.Flags().Var(typeFlag{&request.Type}, "type", "only this type of artifact, such as docker_image or npm_package")
	cmd.Flags().BoolVar(&request.All, "all", false, "add the versions that only a lockfile names, with what brings them in")
	cmd.Flags().StringVar(&request.Version, "version", "", "only what is, or may be, within this `RANGE`, lockfile-only versions too")
	cmd.Flags().StringVar(&request.To, "to", "", "say who floats to this `VERSION`, who is left behind, and which advisories it clears or brings")
	return reporting(p, cmd, func(ctx context.Context, env session.Session, args []string) (report.References, error) {
		for _, arg := range args {
			names, err := namesIn(arg, p.Stdin)
			if err != nil {
				return report.References{}, err
			}
			request.Names = append(request.Names, names...)
		}
		return query.Consumers(ctx, env.Index(), env.Advisories(), request)
	})
}

func namesIn(arg string, stdin io.Reader) ([]query.Asked, error) {
	const mostBytes = 8 << 20
	if arg != "-" {
		return []query.Asked{query.ParseAsked(arg)}, nil
	}
	list, err := io.ReadAll(io.LimitReader(stdin, mostBytes+1))
	if len(list) > mostBytes {
		return nil, errors.New("the list on stdin is over the limit of 8 MiB")
	}
	if err != nil {
		return nil, err
	}
	return query.ParseList(text.Decode(string(list)).Text)
}
