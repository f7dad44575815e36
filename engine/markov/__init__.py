"""Sampling a Markov chain from its stored tables."""
