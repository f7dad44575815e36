"""The commands, and the two places where people type them: Discord and a terminal."""
