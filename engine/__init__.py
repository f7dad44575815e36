"""What a model is, where it is kept, and how it is sampled."""
