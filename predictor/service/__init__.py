"""The advisor over ZeroMQ, for bots in other languages."""
