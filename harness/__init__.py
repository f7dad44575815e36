"""What tests and benchmarks both set up: Redis, processes, a Discord, and voters."""
