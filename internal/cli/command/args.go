package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// StreamingFlag names the switch after which all is Hadoop's command line. That becomes the command's arguments.
const StreamingFlag = "streaming"

// flagsFirst moves flags before file names, where package flag wants them. It
// also returns the name of the command that they are for.
func flagsFirst(app *cli.App, args []string) (_ []string, name string, err error) {
	flags, start, name := app.Flags, 1, app.Name
	if len(app.Commands) > 0 {
		if len(args) < 2 || app.Command(args[1]) == nil {
			return args, name, nil
		}
		sub := app.Command(args[1])
		flags, start, name = sub.Flags, 2, name+" "+sub.Name
		if sub.SkipFlagParsing || len(sub.Subcommands) > 0 {
			return args, name, nil
		}
	}
	ordered, names := slices.Clone(args[:start]), []string{"--"}
	for rest := args[start:]; len(rest) > 0; rest = rest[1:] {
		switch arg := rest[0]; {
		case arg == "--":
			names, rest = append(names, rest[1:]...), rest[:1]
		case arg == "--"+StreamingFlag && hasFlag(flags, StreamingFlag):
			if len(names) > 1 {
				err = cmp.Or(err, Usagef("%s stands before --streaming, whose -input names the inputs; move it there", names[1]))
			}
			ordered, names, rest = append(ordered, arg), append(names, rest[1:]...), rest[:1]
		case len(arg) < 2 || arg[0] != '-':
			names = append(names, arg)
		case arg == "--help" || arg == "-h":
			return append(ordered[:start], arg), name, nil
		case isJoinedProperty(arg) && takesValue(flags, "D"):
			ordered = append(ordered, "-D", strings.TrimPrefix(arg, "-D"))
		case !takesValue(flags, strings.TrimLeft(arg, "-")):
			if flag, value, joined := strings.Cut(arg, "="); joined {
				err = cmp.Or(err, checkValue(flag, value))
			}
			ordered = append(ordered, arg)
		case len(rest) == 1:
			return append(ordered, arg), name, nil // to be refused for its missing value
		default:
			err = cmp.Or(err, checkValue(arg, rest[1]))
			ordered, rest = append(ordered, arg, rest[1]), rest[1:]
		}
	}
	if err == nil && slices.Contains(names, "") {
		err = Usagef("an argument is empty, as from a shell variable that is not set; give it a value, or leave it out")
	}
	return append(ordered, names...), name, err
}

// checkValue refuses an empty value, which would pass for a flag that was not
// given. Only a key can be empty.
func checkValue(flag, value string) error {
	if value != "" || strings.TrimLeft(flag, "-") == "hot" {
		return nil
	}
	return Usagef("%s has an empty value, as from a shell variable that is not set; give it one, or leave it out", flag)
}

// isJoinedProperty reports whether arg is Hadoop's -Dname=value.
func isJoinedProperty(arg string) bool {
	pair, found := strings.CutPrefix(arg, "-D")
	return found && strings.Index(pair, "=") > 0
}

func hasFlag(flags []cli.Flag, name string) bool {
	return slices.ContainsFunc(flags, func(flag cli.Flag) bool { return slices.Contains(flag.Names(), name) })
}

func takesValue(flags []cli.Flag, name string) bool {
	return slices.ContainsFunc(flags, func(flag cli.Flag) bool {
		documented, ok := flag.(cli.DocGenerationFlag)
		return ok && documented.TakesValue() && slices.Contains(flag.Names(), name)
	})
}
