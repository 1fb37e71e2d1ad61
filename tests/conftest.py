import compileall
import signal
from copy import deepcopy
from functools import cache

import pytest
from hypothesis import settings
from support import DATA, ROOT, rev

from revtools.models.cross_encoder import CrossEncoder

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_sessionstart():
    # Under PYTHONDONTWRITEBYTECODE, each of the hundreds of commands would compile the package again.
    compileall.compile_dir(ROOT / "src", quiet=2)
    # A shell's background job ignores SIGINT, and the commands that the tests interrupt would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def data():
    if not (DATA / "argrewrite").is_dir():
        pytest.skip(f"the public corpora are not in {DATA}; set DATA to their folder")
    return DATA


@pytest.fixture(scope="session")
def argrewrite(data):
    """The 128 aligned pairs with gold labels. Do not change them."""
    return rev("import", "argrewrite", data / "argrewrite", "--rer", data / "argrewrite-rer.csv").records


@pytest.fixture(scope="session")
def corpus():
    """Our own model-written pairs with gold labels. Do not change them."""
    return rev("import", "corpus", "examples/corpus").records


@pytest.fixture(scope="module")
def reading_once():
    """The judge's network reads the same input only once. For tests that judge one text many times."""
    read = cache(CrossEncoder.read)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(CrossEncoder, "read", lambda network, inputs: deepcopy(read(network, tuple(inputs))))
        yield
