"""Counting a corpus into the tables of a Markov part."""
