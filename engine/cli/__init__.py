"""The engine's subcommands, and what every subcommand shares."""
