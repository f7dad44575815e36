"""Looking inside a chain, and showing what is there."""
