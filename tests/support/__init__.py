"""The tests' text, and training that is quick."""
