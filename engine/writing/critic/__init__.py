"""Small language models that say how well a word follows those before it."""
