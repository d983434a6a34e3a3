"""Fits the bundled generation on the large crawl, and keeps of it what `analyze` needs: weights, and no text."""

import json
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from policytopics import Workspace
from policytopics.analysis.hermes import corpus_quantiles
from policytopics.analysis.trends import find_families
from policytopics.corpus.language import ENGLISH
from policytopics.corpus.store import columns, eligible
from policytopics.models.generations import PolicyVectors, save_arrays
from policytopics.storage import Folder
from training import datasets

NAMED_POLICIES = 5000
_QUANTILE_SAMPLE = 5000
_KEPT_WHOLE = ("terms", "segment_sums", "policy_sums", "weighting", "lsi", "segment_lsi")


def bundle(folder: Folder, target: Path) -> None:
    with folder.reading() as store:
        generation, policies = folder.required_generation(store), eligible.current_policies(store)
        models, documents = generation.models, sorted({policy.document for policy in policies})
        tables = corpus_quantiles(store, models, folder.categories(), ENGLISH, documents, _QUANTILE_SAMPLE)
        copies = {site for family in find_families(store, ENGLISH) for site in family.sites[1:]}
        sectors = columns.values(store, "sector")
    # Neighbours are shown to anyone, at work too, so the adult sector lends no names.
    named = [policy for policy in policies if policy.site not in copies and sectors[policy.site] != "adult"][
        :NAMED_POLICIES
    ]
    rows = np.searchsorted(models.policy_vectors.documents, [policy.document for policy in named])
    vectors = PolicyVectors(
        np.arange(len(named)), models.policy_vectors.vectors[rows], models.policy_vectors.largest_projection
    )
    kept = {name: getattr(models, name) for name in _KEPT_WHOLE}
    kept |= {"nmf": replace(models.nmf, gram=np.zeros(0), cross=np.zeros(0)), "policy_vectors": vectors}
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir(parents=True)
    for name, part in kept.items():
        save_arrays(target / f"{name}.npz", part, small=True)
    replace(generation, quantiles=tables).write_description(target)
    (target / "sites.json").write_text(json.dumps([policy.site for policy in named]), "utf-8")


def main() -> None:
    """An argument names a workspace that already holds the crawl, fitted by this code."""
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace(sys.argv[1] if sys.argv[1:] else scratch)
        workspace.import_(datasets.DATA / "crawl.jsonl.xz")
        workspace.update()
        bundle(Folder(workspace.path), datasets.ROOT / "analysis" / "hermes" / "data" / "reference")


if __name__ == "__main__":
    main()
