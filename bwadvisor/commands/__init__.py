"""The commands. Each imports its work inside the function, so that `--help` stays quick."""
