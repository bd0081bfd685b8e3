"""Starting values. Start i of a kind depends only on the seed, the model and i."""

import numpy as np

from latentia.engine.lanes import Floats, Mask
from latentia.engine.model import Model

RANDOM, GROWN, REGROWN = range(3)


def random_starts(model: Model, seed: int, numbers: range) -> Floats:
    """[start, parameter]. Every other start founds each class on one person's answers."""
    return model.map.parameters(_draw(model, seed, RANDOM, numbers, np.array(numbers) % 2 == 1))


def grown_starts(model: Model, seed: int, numbers: range, base: Floats) -> Floats:
    """Starts that add a class to `base`, a theta with one class fewer than the model.

    If `base` has all the classes, each start first drops one. Two starts in three split a class in
    two; the third founds a small new class on one person.
    """
    n_classes, complete = model.n_classes, base.shape[1] == model.n_classes
    founded = np.ones(len(numbers), np.bool_)
    fresh = _draw(model, seed, REGROWN if complete else GROWN, numbers, founded)
    # Part of a covariance matrix cannot change alone: the whole might not be positive definite.
    parameter = model.map.parameter[model.continuous_rows]
    shared = parameter[:, 0] == parameter[:, -1]
    spreads = model.continuous_rows.start + model.measurement.continuous.n_items
    moving = slice(1, spreads if shared.any() else None)
    theta = np.empty_like(fresh)
    for start, noise, number in zip(theta, fresh, numbers, strict=True):
        turn, kind = divmod(number, 3)
        start[:, :-1] = np.delete(base, turn % n_classes, axis=1) if complete else base
        parent = turn % (n_classes - 1)
        start[:, -1] = start[:, parent]
        if kind == 2:
            start[0, -1], start[moving, -1] = 0.03, noise[moving, -1]
        else:
            pair = [parent, -1]
            start[0, pair] /= 2
            start[moving, pair] += 0.3 * (noise[moving, pair] - start[moving, pair])
    # EM is very slow to leave the boundary, so no probability starts there.
    rows = model.categorical_rows
    theta[:, rows] += 0.05 * (fresh[:, rows] - theta[:, rows])
    return model.map.parameters(theta)


def copied_start(model: Model, base: Floats) -> Floats:
    """The one start with the likelihood of `base`: its largest class, in equal copies."""
    n_classes, largest = base.shape[1], int(base[0].argmax())
    source = np.r_[np.arange(n_classes), np.full(model.n_classes - n_classes, largest)]
    theta = base[:, source]
    theta[0] /= np.bincount(source)[source]
    return model.map.parameters(theta[None])


def generic_theta(model: Model, seed: int) -> Floats:
    """A random theta well inside the parameter space, whose classes are well apart."""
    theta: Floats = _draw(model, seed, RANDOM, range(1), np.zeros(1, np.bool_))[0]
    data, rng = model.measurement, np.random.default_rng(seed)
    even = 1 / data.categorical.n_categories[data.categorical.item_of_row, None]
    theta[model.categorical_rows] += 0.2 * (even - theta[model.categorical_rows])
    for means in theta[model.continuous_rows][: data.continuous.n_items]:
        means += 3 * rng.permutation(model.n_classes)
    return theta


def _draw(model: Model, seed: int, kind: int, numbers: range, founded: Mask) -> Floats:
    """Random thetas [start, row, class], with equal class shares."""
    data, shape = model.measurement, model.map.fixed.shape
    stream = np.random.PCG64([seed, model.n_classes, kind])
    stream.advance(numbers.start * model.map.fixed.size)
    theta = np.random.Generator(stream).random((len(numbers), *shape))
    people = np.cumsum(data.counts)
    founders = np.searchsorted(people, theta[:, 0] * people[-1])
    theta[:, 0] = 1 / model.n_classes
    for family, rows in zip(data.families, model.map.rows[1:], strict=True):
        if family.n_rows:
            theta[:, rows] = family.starts(theta[:, rows], founders, founded)
    return theta
