"""Training the encoder that ships in the package."""
