"""Prints the values that estimate_test.go expects. Needs NumPy and SciPy."""

import numpy as np
from scipy import optimize, stats

Z = stats.norm.ppf(0.975)


def wave(n):
    return np.sin(np.arange(n) ** 2.0) + 0.3


def wilson(k, n):
    return tuple(stats.binomtest(k, n).proportion_ci(method="wilson"))


def tango(helped, harmed, n):
    def statistic(d):
        b = -helped - harmed + (2 * n - helped + harmed) * d
        q = (np.sqrt(b * b + 8 * n * harmed * d * (1 - d)) - b) / (4 * n)
        return (helped - harmed - n * d) / np.sqrt(n * (2 * q + d * (1 - d)))

    mean = (helped - harmed) / n
    return (optimize.brentq(lambda d: statistic(d) - Z, -0.999, mean),
            optimize.brentq(lambda d: statistic(d) + Z, mean, 0.999))


def percentile(samples, statistic):
    n = len(samples[0])
    tail = stats.norm.cdf(-np.sqrt(n / (n - 1)) * stats.t.ppf(0.975, n - 1))
    return tuple(stats.bootstrap(samples, statistic, paired=True, method="percentile", n_resamples=100_000,
                                 batch=2000, confidence_level=1 - 2 * tail, rng=1).confidence_interval)


def sign_flip(d, draws=np.inf):
    return (stats.permutation_test((d,), lambda x, axis: np.abs(x.sum(axis)), permutation_type="samples",
                                   alternative="greater", n_resamples=draws, batch=2000, rng=1).pvalue,)


def flips(d, draws):
    rng = np.random.default_rng(1)
    return (np.mean([np.abs(rng.choice([-1.0, 1.0], (1000, len(d))) @ d) >= abs(d.sum()) for _ in range(draws // 1000)]),)


x, y = wave(88), wave(89)[1:]
for name, values in {
    "wilson 0 of 10": wilson(0, 10),
    "wilson 7 of 10": wilson(7, 10),
    "wilson 5 of 5000": wilson(5, 5000),
    "poisson 1 of 20": (stats.chi2.ppf(0.05, 2) / 40, wilson(1, 20)[1]),
    "tango 10, 2 of 40": tango(10, 2, 40),
    "tango 6, 0 of 88": tango(6, 0, 88),
    "student": tuple(stats.ttest_1samp(wave(6), 0).confidence_interval()),
    "percentile": percentile((x,), np.mean),
    "limit": percentile((wave(1200),), np.mean),
    "ratio": percentile(((0.7 + x) / 2, (1.5 + y + x) / 4.2), lambda a, b, axis: a.mean(axis) / b.mean(axis)),
    "many alike": (stats.binomtest(5100, 10000).pvalue,),
    "fractions": sign_flip(np.repeat([0.2, 1 / 3, -0.4, 1, -1 / 6], [4, 3, 2, 2, 3])),
    "no lattice": sign_flip(wave(15)),
    "too many to enumerate": flips(wave(30), 200_000),
    "very many": flips(np.append(wave(1200), [-0.3] * 1000), 100_000),
}.items():
    print(f"{name}:", ", ".join(f"{v:.6f}" for v in values))
