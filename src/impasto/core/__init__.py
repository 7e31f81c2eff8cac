"""Task, Medium, Easel, Agent, Episode and Metric: what every other package stands on."""
