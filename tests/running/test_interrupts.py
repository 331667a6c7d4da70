import signal
import time

import pytest
from llvmlite import binding

from likewise.running.interrupts import hearing_interrupts


def test_a_ctrl_c_in_a_finaliser_of_llvm_is_not_lost():
    class Interrupted(binding.ffi.ObjectRef):
        def _dispose(self):
            signal.raise_signal(signal.SIGINT)

    def work():
        Interrupted(1)
        for _ in range(1_000):
            time.sleep(0.01)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), hearing_interrupts():
            work()
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)
