import runpy
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parent.parent / "examples"
EXPECTED = {
    "classify_with_sklearn.py": ["billing: The payment", "delivery: The package", "account: My"],
    "clean_up_with_pandas.py": ["001 ", "Please refund order 5512 / Please refund order 5521"],
    "semantic_cache.py": ["10km in miles (the answer to: How far is 10 km", "to: How far is 20 km"],
    "look_up_faq.py": ["password\n  Choose Forgot password", "volcanic?\n  The FAQ has no answer"],
}


@pytest.mark.parametrize("script", sorted(path.name for path in EXAMPLES.glob("*.py")))
def test_the_example_prints_what_it_promises(script, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [script])
    runpy.run_path(str(EXAMPLES / script), run_name="__main__")
    printed = capsys.readouterr().out
    assert [text for text in EXPECTED[script] if text not in printed] == [], printed
