"""`.rep` files: what they say without an engine, and their rewriting for one."""
