package cli

import "github.com/spf13/cobra"

func setupCommands(Process) []*cobra.Command { return nil }
