"""What is kept for each Discord server."""
