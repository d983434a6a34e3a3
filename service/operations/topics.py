"""`topics`: lists a model's topics, and renames one."""

from contextlib import closing
from dataclasses import replace

from policytopics.corpus.errors import InputError
from policytopics.corpus.store import Store, generations
from policytopics.models.summary import MODELS, Summary, Topic
from policytopics.storage import Folder


def check_model(model: str) -> None:
    if model not in MODELS:
        raise InputError(f"there is no model {model!r}; the models are {', '.join(MODELS)}")


def topics_by_row(folder: Folder, store: Store, model: str) -> list[Topic]:
    """In the order of the model's rows, under the user's names."""
    check_model(model)
    folder.require_models(store)
    names, summary = generations.topic_names(store, model), Summary.from_json(generations.current_summary(store) or {})
    return [replace(topic, name=names.get(topic.id, topic.name)) for topic in summary.topics[model]]


def listed_topics(folder: Folder, store: Store, model: str) -> list[Topic]:
    """In the order that users see: by id or, for LSI, by singular value."""
    topics = topics_by_row(folder, store, model)
    return topics if model == "lsi" else sorted(topics, key=lambda topic: topic.id)


def rename_topic(folder: Folder, model: str, topic: int, name: str) -> None:
    name = " ".join(name.split())
    if not 0 < len(name) <= 200 or not name.isprintable():
        raise InputError("a topic's name has 1 to 200 printable characters")
    with folder.reading() as store:
        if topic not in (found.id for found in topics_by_row(folder, store, model)):
            raise InputError(f"there is no {model} topic {topic}; `policytopics topics --model {model}` lists them")
    # One short write, which need not wait for a crawl to end.
    with closing(Store(folder.database)) as store:
        generations.name_topic(store, model, topic, name)
