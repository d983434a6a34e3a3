"""`topics`: lists a model's topics, and renames one."""

from dataclasses import replace

from policytopics.corpus.errors import InputError
from policytopics.corpus.store import Store, eligible, generations
from policytopics.models.summary import MODELS, SUBTOPICS, Summary, Topic, owning_model
from policytopics.operations.languages import require_english
from policytopics.storage import Folder


def current_summary(store: Store) -> Summary | None:
    stored = generations.current_summary(store)
    return Summary.from_json(stored) if stored else None


def usable_models(store: Store) -> list[str]:
    """List the models that the workspace has. The guided topics need the categories, and so English."""
    return [model for model in MODELS if model != "guided" or eligible.is_english(store)]


def check_model(store: Store, model: str) -> None:
    if model not in MODELS:
        raise InputError(f"there is no model {model!r}; the models are {', '.join(MODELS)}")
    if model == "guided":
        require_english(store, "the guided topics")


def topics_by_row(folder: Folder, store: Store, model: str) -> list[Topic]:
    """List a model's topics in the order of its rows, under the user's names."""
    check_model(store, model)
    return _under_own_names(folder, store, model)


def subtopics_by_row(folder: Folder, store: Store) -> list[Topic]:
    return _under_own_names(folder, store, SUBTOPICS)


def _under_own_names(folder: Folder, store: Store, listing: str) -> list[Topic]:
    summary = Summary.from_json(generations.summary(store, folder.require_models(store)))
    names = generations.topic_names(store, owning_model(listing))
    return [replace(topic, name=names.get(topic.id, topic.name)) for topic in summary.topics[listing]]


def listed_topics(folder: Folder, store: Store, model: str) -> list[Topic]:
    """List a model's topics in the order that users see: by id or, for LSI, by singular value."""
    topics = topics_by_row(folder, store, model)
    return topics if model == "lsi" else sorted(topics, key=lambda topic: topic.id)


def listed_subtopics(folder: Folder, store: Store) -> list[Topic]:
    """List the subtopics that any passage has, the largest first."""
    return sorted((topic for topic in subtopics_by_row(folder, store) if topic.weight), key=lambda topic: -topic.weight)


def find_topic(folder: Folder, store: Store, model: str, id_: int) -> Topic:
    """Find a topic or, of NMF, a subtopic by its id."""
    for topic in topics_by_row(folder, store, model) + (subtopics_by_row(folder, store) if model == "nmf" else []):
        if topic.id == id_:
            return topic
    raise InputError(f"there is no {model} topic {id_}; `policytopics topics --model {model}` lists them")


def rename_topic(folder: Folder, model: str, topic: int, name: str) -> None:
    name = " ".join(name.split())
    if not 0 < len(name) <= 200 or not name.isprintable():
        raise InputError("a topic's name has 1 to 200 printable characters")
    with folder.reading() as store:
        find_topic(folder, store, model, topic)
    # One short write, which need not wait for a crawl to end.
    folder.require_writable()
    with folder.opened() as store:
        generations.name_topic(store, model, topic, name)
