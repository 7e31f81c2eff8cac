"""Programs on both sides of `no-replay`. All of them are model-written."""
