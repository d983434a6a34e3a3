import pytest

from policytopics.models.generations import DamagedModelError, Generation, PolicyVectors, load_arrays


@pytest.mark.parametrize("read", [Generation.read, lambda path: load_arrays(path / "weights.npz", PolicyVectors)])
def test_no_rebuild_is_advised_for_a_missing_bundled_model(read, tmp_path):
    with pytest.raises(DamagedModelError, match=r"is missing; install policytopics again$"):
        read(tmp_path)
