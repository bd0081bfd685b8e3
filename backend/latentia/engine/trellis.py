"""Each person's posterior over chains and paths. The search needs only totals, which `chains` finds
much faster."""

import numpy as np
from scipy.special import softmax, xlogy

from latentia.engine.lanes import Floats, Integers
from latentia.engine.layout import Layout


class Trellis:
    """For some patterns of one group. `logs` is [pattern, chain, wave, state], of their answers."""

    def __init__(
        self, layout: Layout, theta: Floats, steps: Floats, group: int, logs: Floats
    ) -> None:
        self.layout, self.group, self.logs = layout, group, logs
        self.shares, self.steps = theta.ravel()[layout.share_cell[group]], steps
        n, n_states = len(logs), layout.n_states
        largest = np.maximum(logs.max(axis=3, keepdims=True), -1e300)
        likelihoods = np.exp(logs - largest)
        here = np.zeros((n, layout.n_chains, layout.n_nodes))
        here[..., 0] = 1
        totals = np.empty(logs.shape[:3])
        # [wave, pattern, chain, oldest state, node]: the chance of that state, given the node.
        self.back = np.empty((layout.n_waves, *here.shape[:2], n_states, layout.n_nodes))
        for wave in range(layout.n_waves):
            flows = layout.step(here, steps[..., wave, :, :])
            ahead = flows.sum(axis=2)
            np.divide(flows, ahead[:, :, None] + 1e-300, out=self.back[wave])
            here = ahead * np.tile(likelihoods[:, :, wave], layout.n_nodes // n_states)
            totals[..., wave] = here.sum(axis=2)
            here /= totals[..., wave, None] + 1e-300
        with np.errstate(divide="ignore", invalid="ignore"):
            joint = np.log(self.shares) + (np.log(totals) + largest[..., 0]).sum(axis=2)
            self.logliks: Floats = np.logaddexp.reduce(joint, axis=1)
            self.chains: Floats = softmax(joint, axis=1)  # [pattern, chain]
        self.last = here = here * self.chains[..., None]
        # [wave, pattern, chain, node before it, state]: posteriors.
        self.flows = np.empty((layout.n_waves, *here.shape, n_states))
        for wave in reversed(range(layout.n_waves)):
            self.flows[wave] = (self.back[wave] * here[:, :, None]).reshape(*here.shape, n_states)
            here = self.flows[wave].sum(axis=3)

    @property
    def states(self) -> Floats:
        """[pattern, chain, wave, state]."""
        return np.asarray(self.flows.sum(axis=3).transpose(1, 2, 0, 3))

    @property
    def pairs(self) -> Floats:
        """[pattern, interval, from, to]."""
        n_states = self.layout.n_states
        flows = self.flows[1:].reshape(
            -1, len(self.logs), self.last[0].size // n_states, n_states**2
        )
        return np.asarray(
            flows.sum(axis=2).swapaxes(0, 1).reshape(len(self.logs), -1, n_states, n_states)
        )

    @property
    def doubt(self) -> Floats:
        """[pattern]: the entropy of its posterior over all chains and paths."""
        earlier = xlogy(self.flows.reshape(self.back.shape), self.back).sum(axis=(0, 2, 3, 4))
        return np.asarray(-xlogy(self.last, self.last).sum(axis=(1, 2)) - earlier)

    def likeliest(self) -> Integers:
        """[pattern, 1 + wave]: the likeliest chain and path together, by Viterbi's algorithm."""
        layout, everyone = self.layout, np.arange(len(self.logs))
        with np.errstate(divide="ignore"):
            best, back = np.log(self.back[0].sum(axis=2) > 0, dtype=np.float64), np.log(self.back)
            oldest = np.zeros((layout.n_waves, *best.shape), np.int64)
            for wave in range(1, layout.n_waves):
                ways = best.repeat(layout.n_states, axis=2).reshape(back[wave].shape) + back[wave]
                oldest[wave], best = ways.argmax(axis=2), ways.max(axis=2)
            ends = (best + np.log(self.last)).reshape(len(best), -1)
        chain, node = np.divmod(ends.argmax(axis=1), layout.n_nodes)
        path = np.tile(chain[:, None], layout.n_waves + 1)
        for wave in reversed(range(layout.n_waves)):
            path[:, wave + 1] = node % layout.n_states
            node = (oldest[wave, everyone, chain, node] * layout.n_nodes + node) // layout.n_states
        return path
