"""The experiments behind `docs/models.md`, run through the command line as a user would."""
