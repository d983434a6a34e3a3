import shutil

import pytest

from tests import samples
from tests.conftest import offline_workspace

SHIELD = "We follow the Privacy Shield when we move data."
SELLS = "We sell your personal information to data brokers."
LEARNING = "We use machine learning to rank the offers that you see."


def version(seed, date, *sentences, text=None):
    sector = ("news", "shop", "bank")[seed % 3]
    text = text or samples.own_policy(seed, extra="More\n" + " ".join(sentences))
    return {"site": f"s{seed}.test", "date": date, "text": text, "sector": sector, "rank": 100 * seed + 5}


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """Twelve sites from 2020 and eight from 2022, and one of each kind that a figure has to treat apart."""
    rows = [version(seed, "2020-02-01", SHIELD, *[SELLS] * (seed < 2)) for seed in range(12)]
    rows += [version(seed, "2022-09-01", LEARNING, *[SELLS] * (seed > 0), "We wait. " * seed) for seed in range(9)]
    rows += [version(seed, "2022-05-01", "We also use AI.") for seed in range(12, 18)]
    # Seen again unchanged; a notice in the policy's place; a turn to German; two copies of a template; no date.
    rows += [
        version(9, "2022-12-31T23:59:59", SHIELD),
        version(10, "2021-06-01", text="The site is down for maintenance. Please come back later."),
        version(11, "2022-01-01", text=samples.GERMAN),
        version(18, "2022-06-01", text=samples.own_policy(12, extra="More\nWe copy.")),
        version(19, "2022-04-01", text=samples.own_policy(12, extra="More\nWe copied first.")),
        {"site": "undated.test", "text": samples.own_policy(20)},
    ]
    workspace = offline_workspace(tmp_path_factory.mktemp("study") / "workspace")
    workspace.import_(samples.write_jsonl(workspace.path.parent / "rows.jsonl", rows))
    workspace.update(topics=8)
    return workspace


@pytest.fixture
def own_study(study, workspace):
    """A copy to write to."""
    shutil.copytree(study.path, workspace.path, dirs_exist_ok=True)
    return workspace
