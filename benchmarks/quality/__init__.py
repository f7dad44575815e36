"""How well replies read, by an outside judge that has no part in training or serving."""
