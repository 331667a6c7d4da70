import os
from unittest import mock

import pytest

from likewise.scoring.foreign import exported, hub, telemetry


class Imported(Exception):
    pass


@pytest.mark.parametrize(("set_by_user", "expected"), [(None, "1"), ("0", "0")])
@pytest.mark.parametrize(
    ("variable", "use"),
    [
        ("ORT_DISABLE_TELEMETRY", lambda: exported.start(b"")),
        ("HF_HUB_DISABLE_TELEMETRY", lambda: hub.hub_files("some/model")),
    ],
)
def test_telemetry_is_off_before_the_import_unless_the_user_chose(
    variable, use, set_by_user, expected, monkeypatch
):
    def require(library, extra):
        raise Imported(os.environ.get(variable))

    monkeypatch.setattr(telemetry, "require", require)
    chosen = {variable: set_by_user} if set_by_user else {}
    with mock.patch.dict(os.environ, chosen, clear=True), pytest.raises(Imported) as seen:
        use()
    assert seen.value.args == (expected,)
