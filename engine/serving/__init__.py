"""Reaching the engine from async code: in this process, or through Redis and workers."""
