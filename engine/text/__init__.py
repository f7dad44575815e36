"""Text as text: tokens, spellings, endings and blocked words. It knows of no model."""
