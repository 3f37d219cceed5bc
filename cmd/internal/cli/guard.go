package cli

import "github.com/spf13/cobra"

func guardCommands(Process) []*cobra.Command { return nil }
