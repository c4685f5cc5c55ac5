"""Writes the examples' data files: their synthetic inputs, and expected values computed without OpenCL.

Usage: python3 tests/app/example_data.py resources/examples
"""

import struct
import sys
import zlib
from pathlib import Path

import numpy as np


def save_png(path, colours):
    """Takes [height, width, 3] numbers from 0 to 1, and returns them as they were stored."""
    pixels = np.rint(255 * colours.clip(0, 1)).astype(np.uint8)
    height, width, _ = pixels.shape
    rows = np.diff(pixels, axis=1, prepend=np.uint8(0)).reshape(height, -1)  # PNG's filter 1
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0),
              b"IDAT" + zlib.compress(np.insert(rows, 0, 1, axis=1).tobytes(), 9), b"IEND"]
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks))
    return pixels / 255


def save_idx(path, array):
    path.write_bytes(struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape) + array.astype("u1").tobytes())


def mandelbrot(folder):
    y, x = np.mgrid[:48, :64]
    c = -0.5 + 0.125j + ((x - 31.5) + 1j * (23.5 - y)) / 16
    z, steps = np.zeros_like(c), np.full(c.shape, np.inf)
    for n in range(60):
        z = np.where(np.isinf(steps), z * z + c, 0)
        escaped = abs(z) > 256
        steps[escaped] = n + 3 - np.log2(np.log2(abs(z[escaped])))
    t = np.exp(-steps / 6)
    save_png(folder / "thumbnail.png", np.dstack([9 * t * (1 - t)**3, 14 * t**2 * (1 - t)**2, 6 * t**3 * (1 - t)]))


def sunset(width, height):
    """Mountains over a lake, drawn at four times the size for smooth edges."""
    rng = np.random.default_rng(3)
    y, x = np.mgrid[:4 * height, :4 * width] / 4
    shore = 140
    in_lake = y > shore
    x = np.where(in_lake, x + (y - shore) / 14 * np.sin(40 * np.sqrt(abs(y - shore) / 30)), x)
    y = np.where(in_lake, shore - 1.7 * (y - shore), y)
    sky = [(20, 24, 72), (104, 56, 128), (236, 104, 104), (255, 196, 112)]
    picture = np.dstack([np.interp(y, [0, 45, 85, 115], channel) for channel in zip(*sky)])
    for star_x, star_y, radius in rng.uniform([0, 0, 0.4], [width, 42, 0.9], (60, 3)):
        picture[np.hypot(x - star_x, y - star_y) < radius] = 255, 250, 235
    picture[np.hypot(x - 205, y - 82) < 22] = 255, 240, 190
    for base, rise, peaks, colour in [(112, 44, 11, (150, 76, 124)), (126, 34, 15, (92, 52, 108)),
                                      (138, 20, 21, (44, 34, 78))]:
        ridge = sum(np.interp(x, np.linspace(0, width, count), rng.random(count)) * share
                    for count, share in [(peaks, 0.85), (5 * peaks, 0.15)])
        picture[y > base - rise * ridge] = colour
    picture[in_lake] = 0.72 * picture[in_lake] + (0, 14, 34)
    return picture.reshape(height, 4, width, 4, 3).mean(axis=(1, 3)) / 255


def image_blur(folder):
    picture = np.pad(save_png(folder / "sunset.png", sunset(320, 200)), [(4, 4), (4, 4), (0, 0)], "edge")
    weights = np.exp(-np.arange(-4, 5)**2 / 8)
    for axis in 0, 1:
        picture = np.apply_along_axis(np.convolve, axis, picture, weights / weights.sum(), "valid")
    save_png(folder / "blurred.png", picture)


def nbody(folder):
    """Two spiral arms round a heavy centre. Points in the plane are complex numbers."""
    def pull(position):
        d = position - position[:, None]
        return (mass * d / (abs(d)**2 + 0.2**2)**1.5).sum(axis=1)

    rng = np.random.default_rng(1)
    radius = np.linspace(0, 2, 256)
    position = radius * np.exp(1j * (np.pi * np.arange(256) - 1.5 * radius))
    position = (position + 0.06 * np.sqrt(radius) * (rng.normal(size=(256, 2)) @ [1, 1j])).round(4)
    mass = np.append(1, rng.uniform(0.0002, 0.001, 255)).round(5)
    velocity = (1j * position / (abs(position)**2 + 0.2**2)**0.75).round(4)  # circular orbits round the centre
    np.savetxt(folder / "galaxy.csv", np.c_[position.real, position.imag, velocity.real, velocity.imag, mass], "%g",
               ",", header="position.x,position.y,velocity.x,velocity.y,mass", comments="")
    for _ in range(50):
        velocity += 0.02 * pull(position)
        position += 0.02 * velocity
    np.save(folder / "expected.npy", np.rec.fromarrays(
        [position.view(float).reshape(-1, 2), velocity.view(float).reshape(-1, 2), mass],
        [("position", "f4", 2), ("velocity", "f4", 2), ("mass", "f4")]))


# Each digit is a line through points of a grid 5 wide and 9 high, written as xy.
STROKES = ["20 01 07 28 47 41 20", "12 20 28", "01 20 41 43 08 48", "01 20 42 24 46 28 07", "38 30 05 45",
           "40 00 04 33 46 28 07", "30 03 07 28 47 45 24 05", "00 40 18", "20 02 46 28 06 42 20",
           "43 24 03 01 20 41 45 28"]


def draw_digit(digit, rng):
    corners = np.array([complex(int(point[0]) - 2, int(point[1]) - 4) for point in STROKES[digit].split()])
    corners += rng.normal(0, 0.2, (len(corners), 2)) @ [1, 1j]
    corners = corners * rng.uniform(1.15, 1.4) * np.exp(1j * rng.normal(0, 0.12)) + rng.normal(7.5, 0.5, 2) @ [1, 1j]
    pen = np.linspace(corners[:-1], corners[1:], 24).ravel()
    y, x = np.mgrid[:16, :16]
    return np.rint(255 * (1.4 - abs((x + 1j * y)[..., None] - pen).min(axis=2)).clip(0, 1))


def network(folder):
    def forward(inputs):
        hidden = np.maximum(inputs @ layers["weights1"] + layers["biases1"], 0)
        odds = np.exp(hidden @ layers["weights2"] + layers["biases2"])
        return hidden, odds / odds.sum(axis=1, keepdims=True)

    rng = np.random.default_rng(1)
    labels = np.arange(3040) % 10
    pictures = np.array([draw_digit(label, rng) for label in labels])
    inputs = pictures.reshape(-1, 256) / 255
    layers = {"weights1": rng.normal(0, 0.05, (256, 16)), "biases1": np.zeros(16),
              "weights2": rng.normal(0, 0.2, (16, 10)), "biases2": np.zeros(10)}
    for _ in range(4000):  # the first 40 pictures are the example's, and are left out of the training
        batch = rng.integers(40, len(labels), 64)
        hidden, probabilities = forward(inputs[batch])
        error = (probabilities - np.eye(10)[labels[batch]]) / len(batch)
        back = error @ layers["weights2"].T * (hidden > 0)
        for layer, slope in zip(layers.values(), [inputs[batch].T @ back, back.sum(0), hidden.T @ error, error.sum(0)]):
            layer -= 0.1 * (slope + 0.003 * layer)
    for name in layers:
        layers[name] = layers[name].astype(np.float32)
        np.save(folder / f"{name}.npy", layers[name])
    save_idx(folder / "digits.idx", pictures[:40])
    save_idx(folder / "labels.idx", labels[:40])
    np.save(folder / "probabilities.npy", forward(inputs[:40])[1].astype(np.float32))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for example in mandelbrot, image_blur, nbody, network:
        example(Path(sys.argv[1]) / example.__name__)
