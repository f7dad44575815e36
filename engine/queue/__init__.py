"""Requests to workers and replies back, over Redis Streams."""
