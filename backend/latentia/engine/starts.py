"""Starting values. Start i of a kind depends only on the seed, the model and i."""

import numpy as np

from latentia.engine.lanes import LANES, Floats, Mask
from latentia.engine.model import Model

RANDOM, GROWN, REGROWN = range(3)


def random_starts(model: Model, seed: int, numbers: range) -> Floats:
    """[start, parameter]. Every other start founds each class on one person's answers."""
    return model.map.parameters(_draw(model, seed, RANDOM, numbers, np.array(numbers) % 2 == 1))


def grown_starts(model: Model, seed: int, numbers: range, other: Model, base: Floats) -> Floats:
    """Starts that add a class to `base`, the theta of the `other` model with one class fewer.

    If `base` has all the classes, each start first drops one. Two starts in three split a class in
    two; the third founds a small new class on one person.
    """
    n_classes, complete = model.n_classes, other.n_classes == model.n_classes
    founded = np.ones(len(numbers), np.bool_)
    fresh = _draw(model, seed, REGROWN if complete else GROWN, numbers, founded)
    # Part of a covariance matrix cannot change alone: the whole might not be positive definite.
    parameter = model.map.parameter[model.continuous_rows]
    shared = parameter[:, 0] == parameter[:, n_classes - 1]
    spreads = model.continuous_rows.start + model.measurement.continuous.n_items
    moving = slice(model.response_rows.start, spreads if shared.any() else None)
    theta = np.empty_like(fresh)
    for start, noise, number in zip(theta, fresh, numbers, strict=True):
        turn, kind = divmod(number, 3)
        kept = np.arange(other.n_classes)
        kept = np.delete(kept, turn % n_classes) if complete else kept
        parent, portions = turn % (n_classes - 1), np.ones(n_classes)
        portions[[parent, -1]] = (1, 0.1) if kind == 2 else 0.5
        start[:] = model.regroup(other, base, np.r_[kept, kept[parent]], portions)
        for k, pull in (
            [(n_classes - 1, 1.0)] if kind == 2 else [(parent, 0.3), (n_classes - 1, 0.3)]
        ):
            cells = moving, slice(k, None, n_classes)
            start[cells] += pull * (noise[cells] - start[cells])
    # EM is very slow to leave the boundary, so no probability starts there.
    rows = slice(model.categorical_rows.stop)
    theta[:, rows] += 0.05 * (fresh[:, rows] - theta[:, rows])
    return model.map.parameters(theta)


def copied_theta(model: Model, other: Model, base: Floats) -> Floats:
    """A theta with the likelihood of `base`: its last class, in equal copies."""
    source = np.minimum(np.arange(model.n_classes), other.n_classes - 1)
    return model.regroup(other, base, source, 1 / np.bincount(source)[source])


def nearby_starts(model: Model, seed: int, theta: Floats) -> Floats:
    """`theta` itself, and in the other lanes with its probabilities moved off the boundary."""
    starts, rows = np.tile(theta, (LANES, 1, 1)), slice(model.categorical_rows.stop)
    noise = _draw(model, seed, RANDOM, range(LANES), np.zeros(LANES, np.bool_))
    starts[:, rows] += np.linspace(0, 0.2, LANES)[:, None, None] * (noise[:, rows] - theta[rows])
    return model.map.parameters(starts)


def generic_theta(model: Model, seed: int) -> Floats:
    """A random theta well inside the parameter space, whose classes are well apart."""
    # Start 7 has nothing in common between sets, and takes none of the user's values.
    theta: Floats = _draw(model, seed, RANDOM, range(7, 8), np.zeros(1, np.bool_))[0]
    data, rng = model.measurement, np.random.default_rng(seed)
    theta[model.latent_rows] += 0.1
    theta[model.categorical_rows] += (
        0.2 / data.categorical.n_categories[data.categorical.item_of_row, None]
    )
    theta[model.effect_rows] += 0.1 * rng.random(theta[model.effect_rows].shape)
    n_items, moments = data.continuous.n_items, theta[model.continuous_rows]
    for means in moments[:n_items]:
        means += 3 * np.resize(rng.permutation(model.n_classes), len(means))
    # Small enough that every covariance matrix stays positive definite.
    moments[n_items:] += rng.random(moments[n_items:].shape) / (n_items + 1)
    return model.settle(theta)[0]


def _draw(model: Model, seed: int, kind: int, numbers: range, founded: Mask) -> Floats:
    """Random thetas [start, row, column]."""
    data, shape = model.measurement, model.map.fixed.shape
    stream = np.random.PCG64([seed, model.n_classes, kind])
    stream.advance(numbers.start * model.map.fixed.size)
    theta = np.random.Generator(stream).random((len(numbers), *shape))
    people = np.cumsum(data.counts)
    founders = np.searchsorted(people, theta[:, 0] * people[-1])
    for family, rows in zip(data.families, model.family_rows, strict=True):
        if family.n_rows:
            theta[:, rows] = family.starts(theta[:, rows], founders, founded)
    model.complete_starts(theta, numbers)
    return theta
