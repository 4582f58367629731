"""The ZIP that a tournament takes."""
