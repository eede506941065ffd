"""Geweke's test of the whole sweep.

If every move is exact, then alternating a sweep with fresh data from the model leaves the
parameters distributed as their prior, which is also drawn directly.
"""

import numpy as np
import pytest
from scipy.special import logit

from poe_nb.model.mixture import Gene
from poe_nb.model.priors import Gamma, Hyperpriors, Normal, SecondStage, Support
from poe_nb.model.simulation import draw_cells, draw_genes
from poe_nb.sampler import stage_move
from poe_nb.sampler.gene_move import Plan
from poe_nb.sampler.layout import cells_of

GENES, SAMPLES, K = 5, 5, 3.0
PRIORS = Hyperpriors(
    alpha_sd=0.4,
    theta_mu=Normal(0.0, 0.3),
    precision_mu=Gamma(8.0, 4.0),
    gamma=Gamma(20.0, 4.0),
    lambda_=Gamma(20.0, 4.0),
    theta_pi=Normal(-1.8, 0.4, least=-2.1),
    precision_pi=Gamma(8.0, 4.0),
    theta_kappa=Gamma(8.0, 8.0, least=0.7),
)
PLAIN = {
    "limits": Support(K, True, -99, 99, 0, 99, 1, 1),
    "normals": 0,
    "floor": -99,
    "ceiling": 99,
}
AWKWARD = {
    "limits": Support(K, False, -1.5, 2, 0.6, 1.8, 0.4, 1),
    "normals": 2,
    "floor": -0.8,
    "ceiling": 2,
}
Z_LIMIT = 4.0


def draw_prior(limits, rng):
    """The joint prior is cut off, so a draw that leaves the support starts again from the top."""

    def cut(draw, least):
        return next(x for x in iter(draw, None) if x >= least)

    def normal(prior):
        return cut(lambda: rng.normal(prior.mean, prior.sd), prior.least)

    def gamma(prior):
        return cut(lambda: rng.gamma(prior.shape, 1 / prior.rate), prior.least)

    p = PRIORS
    while True:
        stage = SecondStage(
            *(normal(p.theta_mu), gamma(p.precision_mu) ** -0.5, gamma(p.gamma), gamma(p.lambda_)),
            *(normal(p.theta_pi), gamma(p.precision_pi) ** -0.5),
            *(normal(p.theta_pi), gamma(p.precision_pi) ** -0.5),
            *(gamma(p.theta_kappa), gamma(p.theta_kappa)),
        )
        g = draw_genes(stage, K, GENES, rng)
        rival = np.maximum(g.pi_under, g.pi_over) if limits.normal_is_largest else 1e-4
        inside = (1 - g.pi_under - g.pi_over > rival) & (g.pi_under < limits.most_pi_under)
        inside &= (limits.least_mu < g.mu) & (g.mu < limits.most_mu)
        if (inside & (limits.least_sigma < g.sigma) & (g.sigma < limits.most_sigma)).all():
            alpha = rng.normal(0, p.alpha_sd, SAMPLES)
            return g, alpha - alpha.mean(), stage


def draw_data(genes, alpha, case, rng):
    residuals, _ = draw_cells(genes, SAMPLES, rng)
    normals = case["normals"]
    residuals[:, :normals] = genes.sigma[:, None] * rng.normal(size=(GENES, normals))
    values = genes.mu[:, None] + alpha + residuals
    values[0, -1] = np.nan
    sides = (values >= case["ceiling"]).astype(np.int8) - (values <= case["floor"])
    return np.clip(values, case["floor"], case["ceiling"]).astype(np.float32), sides


def statistics(g, alpha, s):
    z_mu = (g.mu - s.theta_mu) / s.tau_mu
    z_under = (logit(g.pi_under) - s.theta_pi_under) / s.tau_pi_under
    z_over = (logit(g.pi_over) - s.theta_pi_over) / s.tau_pi_over
    gaps = [
        (g.kappa_under - K * g.sigma) * s.theta_kappa_under,
        (g.kappa_over - K * g.sigma) * s.theta_kappa_over,
    ]
    each = np.array([z_mu, z_under, z_over, *gaps, np.log(g.sigma), s.lambda_ / g.sigma**2])
    return np.concatenate([each.mean(1), (each**2).mean(1), s, [alpha[0], (alpha**2).mean()]])


def largest_z(build_chains, workers, case, sweeps, damage=lambda chains: None):
    rng = np.random.default_rng(1)
    direct = np.array([statistics(*draw_prior(case["limits"], rng)) for _ in range(sweeps // 3)])
    genes, alpha, stage = draw_prior(case["limits"], rng)
    data = draw_data(genes, alpha, case, rng)
    chains = build_chains(*data, case["normals"], case["limits"], genes, alpha, stage, PRIORS, 2)
    damage(chains)
    plan, chained = Plan(np.array([12]), 3, False), []
    normals = np.arange(SAMPLES) < case["normals"]
    for _ in range(sweeps):
        chains.sweep(plan, workers)
        genes = Gene(*np.array(chains.state.genes, float)[:, 0, :GENES])
        alpha, stage = chains.state.alpha[0], SecondStage(*np.array(chains.state.stage)[:, 0])
        chained.append(statistics(genes, alpha, stage))
        chains.read(cells_of(*draw_data(genes, alpha, case, rng), normals))
    batches = np.array(chained).reshape(40, -1, direct.shape[1]).mean(axis=1)
    error = np.sqrt(batches.var(axis=0, ddof=1) / 40 + direct.var(axis=0) / len(direct))
    return np.abs((batches.mean(axis=0) - direct.mean(axis=0)) / error).max()


@pytest.mark.parametrize("case", [PLAIN, AWKWARD], ids=["plain", "censored, with known normals"])
def test_the_sweep_leaves_the_prior_unchanged(build_chains, workers, case):
    assert largest_z(build_chains, workers, case, 12_000) < Z_LIMIT


def test_it_notices_a_jump_with_the_wrong_hastings_ratio(build_chains, workers):
    def damage(chains):
        # Every jump now comes from the first mode, while its density counts both.
        chains.proposal.weight[:] = 1

    assert largest_z(build_chains, workers, PLAIN, 2_000, damage) > Z_LIMIT


def test_it_notices_an_alpha_move_with_the_wrong_prior(build_chains, workers):
    def damage(chains):
        chains._alpha_move._prior_sd *= 1.3

    assert largest_z(build_chains, workers, PLAIN, 2_000, damage) > Z_LIMIT


def test_it_notices_a_second_stage_that_overlooks_a_gene(build_chains, workers, monkeypatch):
    rate = stage_move._rate
    monkeypatch.setattr(stage_move, "_rate", lambda gaps, *rest: rate(np.sort(gaps)[:-1], *rest))
    assert largest_z(build_chains, workers, PLAIN, 2_000) > Z_LIMIT
