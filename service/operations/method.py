"""The statement of method that figures and exports carry: release, generation, models, filters and counts."""

from collections.abc import Iterable
from importlib.metadata import version

from policytopics.corpus.document import EXTRACTOR_VERSION
from policytopics.corpus.phrasing import counted
from policytopics.corpus.store import Store, generations, results, sites, spans
from policytopics.operations.languages import language_name
from policytopics.storage import Folder

# Each model, and the stage whose version names the one that gave the stored results.
_STAGES = {"lemmas": "lemmas", "categories": "labels", "practices": "practices", "measures": "measures"}


def method_statement(folder: Folder, store: Store, details: Iterable[str] = ()) -> str:
    """Write the statement, with `details` as further sentences. It is the same on any day."""
    return " ".join([_software(store), _corpus(folder, store), *details])


def _software(store: Store) -> str:
    generation, summary = generations.current_id(store), generations.current_summary(store)
    topics = (
        f"generation {generation} of the topic models ({summary['topic_count']} topics)" if summary else "no topics"
    )
    stored = {model: results.version(store, stage) for model, stage in _STAGES.items()}
    models = [f"extractor {EXTRACTOR_VERSION}", *(f"{model} {code}" for model, code in stored.items() if code)]
    return f"Made with policytopics {version('policytopics')} and {topics}; model versions: {', '.join(models)}."


def _corpus(folder: Folder, store: Store) -> str:
    current, first, last = spans.totals(store)
    text = f"The workspace has {counted(sites.count(store, whole=True), 'site')}"
    if folder.where:
        text += f", and the filter {', '.join(map(str, folder.where))} selects {sites.count(store):,}"
    text += f"; a policy in {language_name(store)} is current on {current:,} of them."
    return text + (f" The policies were seen from {first[:10]} to {last[:10]}." if first and last else "")
