"""likewise compile"""

from typing import Any

import likewise
from likewise.cli import shared
from likewise.cli.declaring import switch, takes


@takes(
    switch("portable", "For any recent CPU of this family, not only this one; a little slower."),
    shared.THREADS,
)
def compile(**options: Any) -> None:
    """Compile every kernel now, as for a Docker image or a CI cache.

    Otherwise each job waits for its kernels the first time that it runs. They are kept in
    NUMBA_CACHE_DIR if that is set, or else with the package.
    """
    likewise.compile(**options)
