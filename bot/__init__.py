"""A Protoss bot that plays by the advice."""
