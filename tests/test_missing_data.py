import os
import subprocess
import sys

import pytest

from training.datasets import ROOT


@pytest.mark.parametrize(
    ("ci", "status", "said"), [("", 0, "NOT TESTED: 2 tests were skipped"), ("true", 1, "2 errors")]
)
def test_missing_data_is_announced_and_fails_in_ci(tmp_path, ci, status, said):
    line = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "tests/test_real_data.py::test_extraction"]
    environment = os.environ | {"CI": ci, "POLICYTOPICS_DATA": str(tmp_path)}
    done = subprocess.run(line, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert (done.returncode, said in done.stdout, "the public data sets" in done.stdout) == (status, True, True)
