"""An epoch of LeNet on Fashion-MNIST. The script takes no seed, so the answer is its accuracy."""

import gzip
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from . import Dense, Matrices, Workload

FASHION = Path("/usr/share/datasets/fashion-mnist")
BATCH = 64
RATE, MOMENTUM, DECAY = 0.01, 0.9, 5e-4


def load(name: str, count: int) -> tuple[Dense, Dense]:
    def cells(kind: str, header: int) -> Dense:
        content = gzip.decompress((FASHION / f"{name}-{kind}-ubyte.gz").read_bytes())
        return np.frombuffer(content, np.uint8, offset=header).astype(np.float64)

    pixels = cells("images-idx3", 16).reshape(-1, 784)[:count]
    return pixels / 127.5 - 1, np.eye(10)[cells("labels-idx1", 8)[:count].astype(int)]


def make_inputs(random: np.random.Generator, scale: float) -> Matrices:
    X, Y = load("train", BATCH * max(1, int(100 * scale)))
    X_test, Y_test = load("t10k", BATCH * max(1, int(8 * scale)))
    return {"X": X, "Y": Y, "X_test": X_test, "Y_test": Y_test}


class Layer(Protocol):
    """Images have their channels last, which is what makes unfolding them cheap."""

    def forward(self, x: Dense) -> Dense: ...

    def backward(self, slope: Dense) -> Dense:
        """Learns from the latest forward(), and gives the slope of its input."""


class Parameter:
    def __init__(self, value: Dense, decay: float) -> None:
        self.value, self.decay, self.velocity = value, decay, np.zeros_like(value)

    def learn(self, slope: Dense) -> None:
        """Nesterov's step, in place, in blocks that stay in the cache."""
        for first in range(0, slope.size, 1 << 14):
            part = slice(first, first + (1 << 14))
            x, v, g = (a.reshape(-1)[part] for a in (self.value, self.velocity, slope))
            g += self.decay * x
            g *= RATE
            v *= MOMENTUM
            v -= g
            x -= g
            x += MOMENTUM * v


class Affine:
    def __init__(
        self, random: np.random.Generator, inputs: int, outputs: int, gain: float = 2
    ):
        self.W = Parameter(
            random.normal(0, np.sqrt(gain / inputs), (inputs, outputs)), DECAY
        )
        self.b = Parameter(np.zeros(outputs), 0)

    def forward(self, x: Dense) -> Dense:
        self.shape, self.rows = x.shape, x.reshape(-1, len(self.W.value))
        out = self.rows @ self.W.value
        out += self.b.value
        return out

    def learn(self, slope: Dense) -> None:
        self.W.learn(self.rows.T @ slope)
        self.b.learn(slope.sum(axis=0))

    def backward(self, slope: Dense) -> Dense:
        onward = slope @ self.W.value.T
        self.learn(slope)
        return onward.reshape(self.shape)


class Convolution:
    """5 x 5, padded to keep the size."""

    def __init__(
        self, random: np.random.Generator, channels: int, filters: int
    ) -> None:
        self.channels, self.product = channels, Affine(random, 25 * channels, filters)

    def forward(self, x: Dense) -> Dense:
        padded = np.pad(x, ((0, 0), (2, 2), (2, 2), (0, 0)))
        windows = sliding_window_view(padded, (1, 5, 5, self.channels))
        return self.product.forward(windows).reshape(*x.shape[:3], -1)

    def backward(self, slope: Dense) -> Dense:
        count, height, width, filters = slope.shape
        slope = slope.reshape(-1, filters)
        if self.channels == 1:  # nothing needs the slope of the pixels
            self.product.learn(slope)
            return slope
        padded = np.zeros((count, height + 4, width + 4, self.channels))
        for (y, x), W in zip(
            np.ndindex(5, 5), self.product.W.value.reshape(25, -1, filters)
        ):
            padded[:, y : y + height, x : x + width] += (slope @ W.T).reshape(
                count, height, width, -1
            )
        self.product.learn(slope)
        return padded[:, 2:-2, 2:-2]


class Pooling:
    """The greatest of each 2 x 2. It comes before the rectifier, which then has less to do."""

    def forward(self, x: Dense) -> Dense:
        count, height, width, channels = x.shape
        self.squares = x.reshape(count, height // 2, 2, width // 2, 2, channels)
        out: Dense = self.squares.max(axis=2).max(axis=3)
        self.out = out
        return out

    def backward(self, slope: Dense) -> Dense:
        onward: Dense = np.empty_like(self.squares)
        unclaimed = np.ones(slope.shape, bool)
        for y, x in np.ndindex(2, 2):
            wins = (self.squares[:, :, y, :, x] == self.out) & unclaimed
            np.multiply(slope, wins, out=onward[:, :, y, :, x])
            unclaimed ^= wins
        count, height, width, channels = slope.shape
        return onward.reshape(count, 2 * height, 2 * width, channels)


class Rectifier:
    def forward(self, x: Dense) -> Dense:
        self.passes = x > 0
        return np.maximum(x, 0)

    def backward(self, slope: Dense) -> Dense:
        return slope * self.passes


class Dropout:
    def __init__(self, random: np.random.Generator) -> None:
        self.random = random

    def forward(self, x: Dense) -> Dense:
        self.mask = 2.0 * (self.random.random(x.shape) < 0.5)
        return x * self.mask

    def backward(self, slope: Dense) -> Dense:
        return slope * self.mask


def probabilities(layers: list[Layer], pixels: Dense) -> Dense:
    x: Dense = pixels.reshape(-1, 28, 28, 1)
    for layer in layers:
        x = layer.forward(x)
    x = np.exp(x - x.max(axis=1, keepdims=True))
    shares: Dense = x / x.sum(axis=1, keepdims=True)
    return shares


def accuracy(layers: list[Layer], X: Dense, Y: Dense) -> float:
    layers = [layer for layer in layers if not isinstance(layer, Dropout)]
    guesses = [probabilities(layers, X[i : i + BATCH]) for i in range(0, len(X), BATCH)]
    return float(np.mean(np.vstack(guesses).argmax(axis=1) == Y.argmax(axis=1)))


def solve(X: Dense, Y: Dense, X_test: Dense, Y_test: Dense) -> Dense:
    random = np.random.default_rng(1)
    layers: list[Layer] = [Convolution(random, 1, 32), Pooling(), Rectifier()]
    layers += [Convolution(random, 32, 64), Pooling(), Rectifier()]
    layers += [Affine(random, 64 * 7 * 7, 512), Rectifier(), Dropout(random)]
    layers += [Affine(random, 512, 10, gain=1)]
    for batch, first in enumerate(range(0, len(X), BATCH), 1):
        if batch % 100 == 0:
            print("Validation accuracy:", accuracy(layers, X_test, Y_test))
        slope = (
            probabilities(layers, X[first : first + BATCH]) - Y[first : first + BATCH]
        )
        slope /= BATCH
        for layer in reversed(layers):
            slope = layer.backward(slope)
    return np.array([accuracy(layers, X_test, Y_test)])


WORKLOAD = Workload(
    make_inputs,
    """source("nn/examples/mnist_lenet.dml") as lenet
[W1, b1, W2, b2, W3, b3, W4, b4] = lenet::train(X, Y, X_test, Y_test, 1, 28, 28, 1)
guesses = lenet::predict(X_test, 1, 28, 28, W1, b1, W2, b2, W3, b3, W4, b4)
[loss, accuracy] = lenet::eval(guesses, Y_test)
answer = as.matrix(accuracy)""",
    solve,
    tolerance=0.12,
)
