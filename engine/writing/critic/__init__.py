"""A small language model of English that says how well a word follows those before it."""
