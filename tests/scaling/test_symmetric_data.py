"""Symmetric data have repeated eigenvalues, of which Lanczos's method may see only one."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform
from sklearn.manifold import MDS

import mdslib as mds

GRID = pdist(np.indices((25, 25)).reshape(2, -1).T)
CUBE = pdist(np.indices((7, 7, 7)).reshape(3, -1).T, "cityblock")
STEPS = pdist(np.arange(400)[:, None])
RING = np.minimum(STEPS, 400 - STEPS)
DATA = {
    "fading grid": 1 - np.exp(-GRID / 3),
    "capped grid": np.minimum(GRID, 6),
    "cube": CUBE,
    "capped cube": np.minimum(CUBE, 5),
    "capped ring": np.minimum(RING, 30),
    "line": STEPS,
}


def eigenvalues(pairs):
    D = squareform(pairs)
    H = np.eye(len(D)) - 1 / len(D)
    return np.linalg.eigvalsh(-H @ D**2 @ H / 2)[::-1]


@pytest.mark.parametrize("unit", [1, 1e-90, 1e90])
@pytest.mark.parametrize("n_dims", [1, 2, 3, 6])
@pytest.mark.parametrize("name", DATA)
def test_the_start_has_the_largest_eigenvalues(name, n_dims, unit):
    expected = eigenvalues(DATA[name])[:n_dims]
    X = mds.smacof(unit * DATA[name], n_dims, max_iter=0).coordinates.to_numpy() / unit
    assert_allclose(X.T @ X, np.diag(expected), atol=1e-3 * expected[0])


@pytest.mark.parametrize("name", [name for name in DATA if name != "line"])
def test_a_classical_map_has_them_exactly(name):
    expected = eigenvalues(DATA[name])[:6]
    X = mds.classical(DATA[name], 6).coordinates.to_numpy()
    assert_allclose(X.T @ X, np.diag(expected), atol=1e-9 * expected[0])


@pytest.mark.parametrize("name", ["fading grid", "capped grid"])
def test_the_stress_is_no_higher_than_scikit_learns(name):
    D = squareform(DATA[name])
    theirs = MDS(metric="precomputed", init="classical_mds").fit_transform(D)
    assert mds.smacof(D).stress < 1.002 * mds.stress(D, theirs)
