import numpy as np
import pytest

import likewise
from likewise.native.threads import thread_count


def test_the_count_may_be_a_numpy_integer():
    try:
        likewise.set_threads(np.int64(3))
        assert thread_count() == 3
    finally:
        likewise.set_threads(None)


@pytest.mark.parametrize("count", [0, 1.5, True, "2"])
def test_what_is_no_count_is_refused(count):
    with pytest.raises(likewise.InputError, match="whole number"):
        likewise.set_threads(count)
