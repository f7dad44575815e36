"""What a model is, and how the store comes to hold one."""
