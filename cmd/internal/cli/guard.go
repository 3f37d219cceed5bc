package cli

import "github.com/spf13/cobra"

func guardCommands(p Process) []*cobra.Command { return []*cobra.Command{previewCommand(p)} }
