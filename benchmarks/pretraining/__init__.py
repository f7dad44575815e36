"""The scripts that make the networks which ship in the package."""
