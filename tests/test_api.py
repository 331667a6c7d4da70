import numpy as np
import pytest

import likewise


def test_encode_ignores_hints_and_refuses_another_kind_of_result(model):
    encoded = model.encode(["a text"], batch_size=8, precision="float32")
    np.testing.assert_array_equal(encoded, model.embed(["a text"]))
    with pytest.raises(likewise.InputError, match="truncate_dim=8"):
        model.encode(["a text"], truncate_dim=8)


def test_load_refuses_what_is_no_name(model):
    with pytest.raises(likewise.InputError, match="path or name"):
        likewise.load(model)


def test_a_warning_points_at_the_callers_line():
    with pytest.warns(likewise.LikewiseWarning) as caught:
        likewise.dedupe(["", "a text"])
    assert caught[0].filename == __file__
