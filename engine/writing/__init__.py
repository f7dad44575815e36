"""Making a reply from any generator: the interface, and the loop that judges its draws."""
