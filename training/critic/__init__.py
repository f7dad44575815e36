"""Training a critic: those that ship, and a corpus's own."""
