"""The workspace's language: changing it, and refusing what was learnt from English labels in any other."""

from policytopics.corpus.errors import InputError
from policytopics.corpus.store import Store, eligible
from policytopics.corpus.wordlists import language_names
from policytopics.storage import Folder


def language_name(store: Store) -> str:
    return language_names()[eligible.language(store)]


def require_english(store: Store, subject: str) -> None:
    """Refuse a workspace in another language. `subject` names what needs English, in the plural."""
    if not eligible.is_english(store):
        raise InputError(f"{subject} come from English labels, and this workspace's language is {language_name(store)}")


def adopt_language(folder: Folder, store: Store, scheduler: str | None) -> None:
    """Change the store's language to the setting's. The earlier generations are kept, and none stays current."""
    code = folder.settings.language
    if code == eligible.language(store):
        return
    from policytopics.corpus.stages import Reextraction

    # The only policies in that language may be translations on the pages of others.
    with folder.workers(scheduler) as workers:
        Reextraction(code).run(store, workers)
    if code not in eligible.language_counts(store):
        raise InputError(
            f"`language` in policytopics.toml is {code!r}, and no stored document is {language_names()[code]}; "
            "import some, or change the setting"
        )
    eligible.change_language(store, code)


def language_advice(store: Store) -> str | None:
    """Say what to do if most documents are in another language that the models could learn."""
    code = next(iter(eligible.language_counts(store)), None)
    if code == eligible.language(store) or code not in language_names():
        return None
    return (
        f'most documents are {language_names()[code]}: to learn those, put `language = "{code}"` in policytopics.toml'
    )
