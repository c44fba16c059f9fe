package command

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// flagsFirst moves flags before file names, where package flag wants them. It
// also returns the name of the command that they are for.
func flagsFirst(app *cli.App, args []string) (_ []string, name string) {
	flags, start, name := app.Flags, 1, app.Name
	if len(app.Commands) > 0 {
		if len(args) < 2 || app.Command(args[1]) == nil {
			return args, name
		}
		sub := app.Command(args[1])
		if flags, start, name = sub.Flags, 2, name+" "+sub.Name; sub.SkipFlagParsing || len(sub.Subcommands) > 0 {
			return args, name
		}
	}
	ordered, names := slices.Clone(args[:start]), []string{"--"}
	for rest := args[start:]; len(rest) > 0; rest = rest[1:] {
		switch arg := rest[0]; {
		case arg == "--":
			return slices.Concat(ordered, names, rest[1:]), name
		case len(arg) < 2 || arg[0] != '-':
			names = append(names, arg)
		case arg == "--help" || arg == "-h":
			return append(ordered[:start], arg), name
		case !takesValue(flags, strings.TrimLeft(arg, "-")):
			ordered = append(ordered, arg)
		case len(rest) == 1:
			return append(ordered, arg), name // to be refused for its missing value
		default:
			ordered, rest = append(ordered, arg, rest[1]), rest[1:]
		}
	}
	return append(ordered, names...), name
}

func takesValue(flags []cli.Flag, name string) bool {
	return slices.ContainsFunc(flags, func(flag cli.Flag) bool {
		documented, ok := flag.(cli.DocGenerationFlag)
		return ok && documented.TakesValue() && slices.Contains(flag.Names(), name)
	})
}
