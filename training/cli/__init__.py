"""The subcommands, and all that training shows on a terminal."""
