"""Answering a message by its meaning, with a speaker's own sentences."""
