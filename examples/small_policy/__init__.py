"""A small network that learns to draw in ink, first by imitation and then from the reward."""
