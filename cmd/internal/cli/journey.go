package cli

import "github.com/spf13/cobra"

func journeyCommands(Process) []*cobra.Command { return nil }
