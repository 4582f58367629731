"""From observations to advice: tracker, model and policy."""
