"""The tests' text, and compose's services without Docker."""
