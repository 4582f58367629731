"""Timings of every feature through every interface. Run `python -m benchmarks --help`."""
