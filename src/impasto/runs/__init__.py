"""Planning, running, grading and listing many episodes."""
