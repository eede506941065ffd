import errno

import pytest
from numba.core import caching

from poe_nb.sampler.compiling import kernel


@pytest.mark.parametrize(
    ("owner", "method", "code"),
    [
        (caching._CacheLocator, "ensure_cache_path", errno.EROFS),
        (caching.IndexDataCacheFile, "save", errno.ENOSPC),
    ],
    ids=["no writable folder", "full disk"],
)
def test_a_kernel_runs_where_it_cannot_be_cached(owner, method, code, monkeypatch):
    refusals = []

    def refuse(*_):
        refusals.append(code)
        raise OSError(code, "refused")

    def double(number):
        return 2 * number

    monkeypatch.setattr(owner, method, refuse)
    assert kernel(double)(21) == 42
    assert refusals
