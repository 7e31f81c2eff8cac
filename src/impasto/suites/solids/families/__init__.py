"""Each family is a function that adds one random object to an `Assembly`."""
