import os
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def installed_toy(monkeypatch, tmp_path):
    """This folder holds a package's metadata, so putting it on the path installs the toy rulebook."""
    folder = Path(__file__).parent
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
