"""Starting values, from k-means with one, two and three clusters on each gene."""

from typing import NamedTuple

import numpy as np

from poe_nb.model.mixture import Gene
from poe_nb.model.priors import SecondStage, Support, logit
from poe_nb.sampler.workers import Workers
from poe_nb.study.arrays import Array, row_pieces
from poe_nb.study.ranks import row_quantile

_LLOYD_ROUNDS = 4


class Cluster(NamedTuple):
    """A run of a gene's sorted values, and the shares of the values below and above it."""

    mean: Array
    sd: Array
    below: Array
    above: Array


class Clusters(NamedTuple):
    """The four candidates for a gene's normal class, and the gene's range."""

    whole: Cluster
    lower: Cluster
    upper: Cluster
    middle: Cluster
    lowest: Array
    highest: Array


def k_means(values: Array, workers: Workers) -> Clusters:
    """Cluster each row, which must hold at least two values."""
    pieces = workers.map(_k_means, [values[rows] for rows in row_pieces(*values.shape)])
    fields = [np.concatenate(field, axis=-1) for field in zip(*pieces, strict=True)]
    whole, lower, upper, middle = (Cluster(*field) for field in fields[:4])
    return Clusters(whole, lower, upper, middle, *fields[4:])


def _k_means(values: Array) -> tuple[Array, ...]:
    ordered = np.sort(values, axis=1)
    rows, count = np.arange(len(ordered)), np.count_nonzero(ordered == ordered, axis=1)
    median = ordered[rows, count // 2]
    centred = ordered - median[:, None]
    sums, squares = (np.zeros((len(rows), ordered.shape[1] + 1), np.float32) for _ in range(2))
    np.cumsum(centred, axis=1, out=sums[:, 1:])
    np.cumsum(centred * centred, axis=1, out=squares[:, 1:])

    def mean(start: Array, end: Array, of: Array = sums) -> Array:
        result: Array = (of[rows, end] - of[rows, start]) / np.maximum(end - start, 1)
        return result

    def cluster(start: Array, end: Array) -> Array:
        sd = np.sqrt(np.maximum(mean(start, end, squares) - mean(start, end) ** 2, 0))
        return np.array([mean(start, end) + median, sd, start / count, 1 - end / count])

    # In one dimension the best two clusters are found exactly, by trying every cut.
    size, total = np.arange(1, ordered.shape[1], dtype=np.float32), count[:, None].astype("f4")
    excess = sums[:, 1:-1] - size * (sums[rows, count][:, None] / total)
    between = excess * excess / (size * np.maximum(total - size, 1))
    cut = 1 + np.argmax(np.where(size < total, between, -1), axis=1)

    zero, low, high = 0 * count, count // 4, count - count // 4
    for _ in range(_LLOYD_ROUNDS):
        means = mean(zero, low), mean(low, high), mean(high, count)
        low, high = (
            np.count_nonzero(centred < ((a + b) / 2).astype("f4")[:, None], axis=1)
            for a, b in (means[:2], means[1:])
        )
    low = np.minimum(low, count // 2)
    high = np.maximum(high, count // 2 + 1)
    spans = (zero, count), (zero, cut), (cut, count), (low, high)
    return *(cluster(*span) for span in spans), ordered[:, 0], ordered[rows, count - 1]


def starts_of(
    levels: Array, sides: Array, clusters: Clusters, support: Support, workers: Workers
) -> list[Gene]:
    """Four points of the support, each with another cluster as the normal class."""
    candidates = np.array(clusters[:4])
    # Censored cells are spread out beyond their limit, about where a normal would put them.
    depths = np.linspace(0.3, 1.3, levels.shape[1], dtype=np.float32)

    def recluster(piece: slice) -> None:
        if (rows := piece.start + np.flatnonzero(sides[piece].any(axis=1))).size:
            spread = np.maximum(clusters.whole.sd[rows, None], 1, dtype=np.float32)
            candidates[..., rows] = _k_means(levels[rows] + sides[rows] * depths * spread)[:4]

    workers.map(recluster, row_pieces(*levels.shape))
    return [_start(Cluster(*normal), clusters, support, levels.shape[1]) for normal in candidates]


def _start(normal: Cluster, clusters: Clusters, support: Support, samples: int) -> Gene:
    sigma = np.maximum(normal.sd, 0.15 * clusters.whole.sd)
    sigma = np.clip(sigma, 1.1 * support.least_sigma, 0.9 * support.most_sigma)
    margin = np.minimum(0.1 * sigma, (support.most_mu - support.least_mu) / 2)
    mu = np.clip(normal.mean, support.least_mu + margin, support.most_mu - margin)
    under, over = normal.below + 0.5 / samples, normal.above + 0.5 / samples
    under = np.minimum(under, 0.7 * support.most_pi_under)
    over = np.minimum(over, 0.7 * support.most_pi_over)
    taken = under + over + np.maximum(under, over) * support.normal_is_largest
    shrink = np.minimum(1, 0.95 / taken)
    # Many samples hold κ very close to the outermost one.
    beyond = sigma * min(0.2, 50 / samples)
    return Gene(
        mu,
        sigma,
        under * shrink,
        over * shrink,
        np.maximum(support.k * sigma, mu - clusters.lowest) + beyond,
        np.maximum(support.k * sigma, clusters.highest - mu) + beyond,
    )


def first_stage(genes: Gene, levels: Array) -> SecondStage:
    """A second stage that roughly fits the genes, and is wide enough to rule out no mode."""
    precision = float(np.median(genes.sigma)) ** -2
    some = levels[:: max(len(levels) // 500, 1)]
    residuals = some - row_quantile(some)[:, None]
    # The upper quartile of |r| is 1.15 σ, and a normal puts 0.135% beyond 3 σ on each side.
    reach = 3 / 1.15 * row_quantile(np.abs(residuals), 0.75)[:, None]
    under, over = (
        float(logit(np.clip(np.mean(side * residuals > reach) - 0.00135, 0.0015, 0.1)))
        for side in (-1, 1)
    )
    mu_mean, mu_sd = float(genes.mu.mean()), float(genes.mu.std()) + 0.1
    return SecondStage(mu_mean, mu_sd, 2.0, 1.5 / precision, under, 1.8, over, 1.8, 0.7, 0.7)


def first_mode(gene: Gene, samples: int) -> tuple[Array, Array]:
    """The centre and spread of a proposal around a start, each as coordinates × genes."""
    normal_cells = samples * (1 - gene.pi_under - gene.pi_over) + 1
    under, over = (
        (0.5 + 0.3 * samples * pi * (1 - pi)) ** -0.5 for pi in (gene.pi_under, gene.pi_over)
    )
    zero = np.zeros_like(gene.mu)
    centre = [gene.mu, np.log(gene.sigma), logit(gene.pi_under), logit(gene.pi_over), zero, zero]
    location = 1.2 * gene.sigma / np.sqrt(normal_cells)
    spread = [location, 0.9 / np.sqrt(normal_cells), under, over, zero + 1.7, zero + 1.7]
    return np.array(centre), np.array(spread)
