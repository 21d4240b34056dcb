"""The network while it learns: forward and backward passes that skip the inputs which are 0, and Adam."""

import math

import numpy as np

from games.bots.reinforcement.compiling import compiled
from games.bots.value.features import AMOUNTS, PICKS, features_of
from games.bots.value.network import Network, sigmoid
from games.bots.value.reach import Array

FIRST, SECOND = 128, 32
BATCH = 512
_CHUNK = 2048  # Positions whose features are worked out at once.
_ASLEEP = 0.0005  # A unit that is active in a smaller share of the positions has stopped learning.


def untrained(chance: np.random.Generator) -> Network:
    def noise(scale: float, *shape: int) -> Array:
        return chance.normal(0, scale, shape).astype(np.float32)

    first = noise(0.03, PICKS, FIRST), noise(0.1, AMOUNTS, FIRST)
    return Network(*first, noise(0.12, SECOND, FIRST), noise(0, SECOND), noise(0.05, SECOND), noise(0, 1))


def widened(network: Network, width: int, chance: np.random.Generator) -> Network:
    """With new units in its first layer. They count for nothing yet, so its values are the same."""
    more = max(0, width - network.picks.shape[1])
    picks, amounts = (
        np.hstack([weights, chance.normal(0, scale, (len(weights), more)).astype(np.float32)])
        for weights, scale in [(network.picks, 0.03), (network.amounts, 0.1)]
    )
    return network._replace(picks=picks, amounts=amounts, second=np.pad(network.second, [(0, 0), (0, more)]))


class Learner:
    def __init__(self, start: Network) -> None:
        self.network = Network(*(weights.copy() for weights in start))
        self.settled = Network(*(weights.copy() for weights in start))
        self.means, self.squares = ([np.zeros(weights.size, np.float32) for weights in start] for _ in range(2))
        self.pick_slopes = np.zeros_like(start.picks)
        self.steps = 0

    def values(self, positions: Array, traits: Array) -> Array:
        return np.concatenate([self._forward(*chunk)[-1] for chunk in _features(positions, traits)])

    def settle(self, share: float) -> None:
        """The weights jitter as they learn. `settled` is their running mean, which plays better than they do."""
        for mean, weights in zip(self.settled, self.network, strict=True):
            mean += (weights - mean) * np.float32(share)

    def wake(self, positions: Array, traits: Array, chance: np.random.Generator) -> None:
        """Start again the units that these positions leave idle. They count for nothing at first."""
        first, second, _ = zip(*(self._forward(*chunk) for chunk in _features(positions, traits)), strict=True)
        idle, idle_second = ((np.concatenate(layer) > 0).mean(0) < _ASLEEP for layer in (first, second))
        fresh = widened(untrained(chance), len(idle), chance)
        for network in self.network, self.settled:
            network.picks[:, idle], network.amounts[:, idle] = fresh.picks[:, idle], fresh.amounts[:, idle]
            network.second[idle_second] = fresh.second[idle_second]
            network.second[:, idle] = network.second_bias[idle_second] = network.last[idle_second] = 0

    def study(self, positions: Array, traits: Array, targets: Array, rate: float, chance: np.random.Generator) -> float:
        """Two passes over the positions, in random order. Returns the mean squared error of the first."""
        parts = zip(*_features(positions, traits), strict=True)
        picks, amounts = (np.ascontiguousarray(np.concatenate(part)) for part in parts)
        errors = []
        for _ in range(2):
            batches = np.array_split(chance.permutation(len(targets)), math.ceil(len(targets) / BATCH))
            errors.append([self._step(picks[batch], amounts[batch], targets[batch], rate) for batch in batches])
        return float(np.mean(errors[0]))

    def _forward(self, picks: Array, amounts: Array) -> tuple[Array, Array, Array]:
        network = self.network
        first = amounts @ network.amounts
        _add_picks(network.picks, picks, first)
        second = np.maximum(first @ network.second.T + network.second_bias, 0)
        return first, second, sigmoid(second @ network.last + network.last_bias)

    def _step(self, picks: Array, amounts: Array, targets: Array, rate: float) -> float:
        """One step down the slope of the cross-entropy."""
        network = self.network
        first, second, values = self._forward(picks, amounts)
        error = values - targets
        at_second = error[:, None] * network.last * (second > 0)
        at_first = at_second @ network.second
        _spread(at_first, first, picks, self.pick_slopes)
        slopes = self.pick_slopes, amounts.T @ at_first, at_second.T @ first, at_second.sum(0), error @ second
        self.steps += 1
        rate *= math.sqrt(1 - 0.999**self.steps) / (1 - 0.9**self.steps)
        for weights, slope, mean, square in zip(
            network, (*slopes, error.sum(keepdims=True)), self.means, self.squares, strict=True
        ):
            _adam(weights.reshape(-1), slope.reshape(-1), mean, square, np.float32(rate))
        return float(error @ error) / len(error)


def _features(positions: Array, traits: Array) -> list[tuple[Array, Array]]:
    """In chunks, with a row for each position."""
    chunks = (
        features_of(positions[start : start + _CHUNK], traits[:, start : start + _CHUNK])
        for start in range(0, len(positions), _CHUNK)
    )
    return [(np.ascontiguousarray(picks.T), amounts.T) for picks, amounts in chunks]


@compiled
def _add_picks(weights: Array, picks: Array, first: Array) -> None:
    """Finish the first layer, ReLU included. The 35 slots are taken five at a time, to save stores."""
    for row in range(len(picks)):
        sums = first[row]
        for slot in range(0, picks.shape[1], 5):
            a, b, c = weights[picks[row, slot]], weights[picks[row, slot + 1]], weights[picks[row, slot + 2]]
            d, e = weights[picks[row, slot + 3]], weights[picks[row, slot + 4]]
            for unit in range(len(sums)):
                sums[unit] += a[unit] + b[unit] + c[unit] + d[unit] + e[unit]
        for unit in range(len(sums)):
            sums[unit] = max(sums[unit], np.float32(0))


@compiled
def _spread(at_first: Array, first: Array, picks: Array, slopes: Array) -> None:
    """Pass the error back through the ReLU, to the weights of the inputs that were 1."""
    for row in range(len(picks)):
        error, active = at_first[row], first[row]
        for unit in range(len(error)):
            error[unit] = error[unit] if active[unit] > 0 else np.float32(0)
        for slot in range(picks.shape[1]):
            slope = slopes[picks[row, slot]]
            for unit in range(len(error)):
                slope[unit] += error[unit]


@compiled
def _adam(weights: Array, slopes: Array, means: Array, squares: Array, rate: np.float32) -> None:
    """The slopes are used up. The tiny terms keep idle weights from decaying into slow, subnormal numbers."""
    for place in range(len(weights)):
        slope, slopes[place] = slopes[place] + np.float32(1e-12), 0
        means[place] += np.float32(0.1) * (slope - means[place])
        squares[place] += np.float32(0.001) * (slope * slope - squares[place])
        weights[place] -= rate * means[place] / (np.sqrt(squares[place]) + np.float32(1e-3))
