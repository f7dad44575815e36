"""Every figure in `docs/performance.md`. Run them with `make bench CORPORA=folder`."""
