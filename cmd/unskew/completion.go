package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"unskew/internal/cli/command"
)

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print a script that completes commands and flags in bash, zsh or fish",
		UsageText: "source <(unskew completion bash)\nunskew completion fish | source",
		Action: func(c *cli.Context) (err error) {
			var script string
			switch c.Args().First() {
			case "bash":
				script = bashCompletion(c.App)
			case "zsh":
				script = "autoload -U +X compinit bashcompinit\n(( $+functions[compdef] )) || compinit\nbashcompinit\n" + bashCompletion(c.App)
			case "fish":
				script, err = c.App.ToFishCompletion()
			default:
				return command.Usagef("name the shell: bash, zsh or fish")
			}
			if err == nil {
				_, err = io.WriteString(command.Stdout(c.Context), script)
			}
			return err
		},
	}
}

// bashCompletion lists the words in the script itself. The library's script
// would run the half-typed command to ask for them.
func bashCompletion(app *cli.App) string {
	var names []string
	var cases strings.Builder
	for _, sub := range app.VisibleCommands() {
		flags := []string{"--help"}
		for _, flag := range sub.VisibleFlags() {
			flags = append(flags, "--"+flag.Names()[0])
		}
		names = append(names, sub.Name)
		fmt.Fprintf(&cases, "\t*:%s:-*) words='%s' ;;\n", sub.Name, strings.Join(flags, " "))
	}
	return fmt.Sprintf(`_unskew() {
	local word=${COMP_WORDS[COMP_CWORD]} words=
	case $COMP_CWORD:${COMP_WORDS[1]}:$word in
	1:*) words='%s --help --version' ;;
%s	esac
	COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _unskew unskew
`, strings.Join(names, " "), &cases)
}
