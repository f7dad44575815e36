"""The sentences from which answers open."""
