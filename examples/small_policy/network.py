"""Three small perceptrons: where to start a stroke, where to move the pen, and with which ink."""

import autograd.numpy as np
from autograd import grad
from autograd.misc import flatten
from autograd.tracer import getval

from examples.small_policy import sight

LAYERS = {
    "start": (sight.START_FEATURES, 16, 1),
    "move": (sight.MOVE_FEATURES, 64, sight.MOVES),
    "ink": (sight.INK_FEATURES, 32, 4),
}
INK_SPREAD = 0.05
"""The ink is sampled around the network's output with this standard deviation."""


def untrained(random):
    return {
        name: [
            (random.normal(0, inputs**-0.5, (inputs, hidden)).astype("f4")),
            np.zeros(hidden, "f4"),
            (random.normal(0, 0.1 * hidden**-0.5, (hidden, outputs)).astype("f4")),
            np.zeros(outputs, "f4"),
        ]
        for name, (inputs, hidden, outputs) in LAYERS.items()
    }


def save(weights, path):
    np.save(path, flatten(weights)[0])


def load(path):
    rebuild = flatten(untrained(np.random.default_rng(0)))[1]
    return rebuild(np.load(path))


def outputs(weights, name, features):
    """For `start` and `move`, a logit for each choice. For `ink`, red, green, blue and width."""
    first, first_bias, second, second_bias = weights[name]
    hidden = np.dot(features.reshape(-1, len(first)), first) + first_bias
    result = np.dot(hidden * (getval(hidden) > 0), second) + second_bias
    return result.reshape(len(features), -1)


def loss(weights, name, features, chosen, credit):
    """Minus the log-probability of what was chosen, weighted by its credit.

    Imitation gives each demonstrated choice a credit of 1. Reinforcement gives each of the
    policy's own choices the advantage of its drawing.
    """
    found = outputs(weights, name, features)
    if name == "ink":
        return np.sum(credit[:, None] * (found - chosen) ** 2) / (2 * INK_SPREAD**2)
    found = found - getval(found).max(axis=1, keepdims=True)
    normaliser = np.log(np.sum(np.exp(found), axis=1))
    return np.sum(credit * normaliser) - np.sum(found * (credit[:, None] * chosen))


class Adam:
    def __init__(self, weights):
        self.weights = weights
        self._moments = {name: [0, 0, 0] for name in weights}

    def step(self, name, choices, rate):
        """One step for one of the networks, on features, what was chosen, and the credit."""
        slope = flatten(grad(loss)({name: self.weights[name]}, name, *choices))[0]
        mean, square, count = self._moments[name]
        mean, square, count = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2, count + 1
        self._moments[name] = [mean, square, count]
        change = mean / (1 - 0.9**count) / (np.sqrt(square / (1 - 0.99**count)) + 1e-8)
        values, rebuild = flatten(self.weights[name])
        self.weights[name] = rebuild((values - rate * change).astype("f4"))
