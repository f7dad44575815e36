"""What the tests and the benchmarks set up: Redis, processes, a Discord, and text."""
