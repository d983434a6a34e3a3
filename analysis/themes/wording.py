"""Finds how policies write a term: "third parties" for `third party`, and "EU-U.S. DPF" for `u.s. dpf`.

Stop words and punctuation cut a text into groups of words, as in RAKE (Rose et al. 2010). A phrase is one group, or a
few with the stop words between them, so it seldom begins or ends in the middle of a noun phrase.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain, pairwise

import numpy as np

from policytopics.analysis.themes.spelling import usual_spelling, word_starts
from policytopics.corpus.language import Language
from policytopics.corpus.lemmas import GAP, Lemmas
from policytopics.corpus.tokens import Tokens

Terms = tuple[str, ...]
# A phrase's words as they stand in a text, whether it stands where a verb would, the next word that is a term, and
# the tokens before it.
_Use = tuple[Terms, bool, str, Terms]
_LONGEST = 5
# A text is searched as one letter for each of its tokens.
_WORD, _STOP_WORD, _BREAK = "w", "s", "b"
_GROUP = re.compile(f"{_WORD}+")
_NEXT_WORD = re.compile(f"{_STOP_WORD}{{1,2}}{_WORD}")
# A phrase is cut short if one term follows it in this share of its uses.
_GOES_ON = 0.6
# It is too if its last word is used this many times for each time that it ends a sentence or a heading.
_USES_PER_SENTENCE_END = 60
# A term is written by itself if it stands so at least this often, relative to its commonest longer phrase.
_ALONE = 0.3
# "Changes to this policy" and "change this policy" have the same terms, and the noun's spelling counts this many times.
_NOUN = 4
# A spelling in the nominative counts this many times as much as one in another case.
_NOMINATIVE = 50
# A word is no noun if it stands as a verb more than this many times for each time that it stands as a noun.
_VERB_USES_PER_NOUN = 25


@dataclass
class Phrase:
    """How one sequence of terms is spelt in bodies and in headings.

    `as_verb` counts the uses that follow a word such as "we" or "no". `next_terms` counts the term that comes next, or
    "" for none, once for each context: a sentence that many sites copy says no more than one site's does.
    """

    spellings: Counter[str] = field(default_factory=Counter)
    in_headings: Counter[str] = field(default_factory=Counter)
    uses: int = 0
    as_verb: int = 0
    next_terms: Counter[str] = field(default_factory=Counter)

    @property
    def text(self) -> str:
        return usual_spelling(self.spellings or self.in_headings)

    @property
    def title(self) -> str:
        """The phrase inflected as in headings, if it is in any.

        A heading's capitals say little, so a body's are preferred.
        """
        if not self.in_headings:
            return self.text
        [(heading, _)] = self.in_headings.most_common(1)
        alike = Counter({text: count for text, count in self.spellings.items() if text.lower() == heading.lower()})
        return usual_spelling(alike) if alike else heading


class Wording:
    """The `phrases` of some segments, by their terms. `in_bodies` and `in_headings` list them for each segment."""

    def __init__(self, language: Language, tokens: Tokens) -> None:
        # A named pipeline would take minutes over so many phrases. Where its lemma differs, that is shown as it is.
        self.language = replace(language, pipeline="", pinned="")
        headings, bodies, self._lemmas = _written_words(tokens)
        self._forms = Counter(chain.from_iterable(bodies))
        self._at_ends = Counter(word.lower() for body in bodies for word, after in pairwise(body) if after == ".")
        self._at_ends.update(heading[-1].lower() for heading in headings if heading)
        as_in_a_sentence = cache(self._as_in_a_sentence)
        headings = [list(map(as_in_a_sentence, heading)) for heading in headings]
        self._kinds = {word: self._kind(self._lemmas_of(word)) for word in {*self._forms, *chain(*headings)}}
        body_uses, heading_uses = ([list(self._uses_in(text)) for text in texts] for texts in (bodies, headings))
        body_counts, heading_counts = Counter(chain(*body_uses)), Counter(chain(*heading_uses))
        terms_of = self._terms_by_text(body_counts + heading_counts)
        self.phrases = self._phrases(body_counts, heading_counts, terms_of)
        self._as_verb, self._as_noun = self._word_roles(bodies)
        self.in_bodies, self.in_headings = (
            [[terms_of[text] for text, *_ in found if text in terms_of] for found in by_text]
            for by_text in (body_uses, heading_uses)
        )
        self._having: defaultdict[str, list[Terms]] = defaultdict(list)
        for terms in sorted(self.phrases, key=lambda terms: -self.phrases[terms].uses):
            for word in dict.fromkeys(terms):
                self._having[word].append(terms)

    def _as_in_a_sentence(self, token: str) -> str:
        """Return a heading's word as the bodies write it. Headings are often in capitals, whatever their words."""
        forms = (token.lower(), token.capitalize(), token, token.upper())
        return usual_spelling(Counter({form: self._forms[form] for form in forms}))

    def _lemmas_of(self, word: str) -> list[str]:
        return self._lemmas.get(word.lower(), "").split()

    def _kind(self, words: list[str]) -> str:
        if any(map(self.language.can_be_term, words)):
            return _WORD
        return _STOP_WORD if words and self.language.stop_words.issuperset(words) else _BREAK

    def _uses_in(self, tokens: list[str]) -> Iterator[_Use]:
        kinds = "".join(map(self._kinds.__getitem__, tokens))
        groups = [match.span() for match in _GROUP.finditer(kinds)]
        rules = self.language.rules
        for number, (start, _) in enumerate(groups):
            before = tuple(token.lower() for token in tokens[max(0, start - 2) : start])
            follows_cue = not (rules.before_verbs.isdisjoint(before[-1:]) and rules.reversing_words.isdisjoint(before))
            for _, end in groups[number : number + _LONGEST]:
                if end - start > _LONGEST or _BREAK in kinds[start:end]:
                    break
                ends_in_no_noun = rules.capitalised_nouns and tokens[end - 1].islower()
                following = _NEXT_WORD.match(kinds, end)
                # A new clause, as in "period we delete", does not carry the phrase on.
                if following and tokens[end].lower() not in rules.clause_words:
                    next_word = tokens[following.end() - 1].lower()
                else:
                    next_word = ""
                yield tuple(tokens[start:end]), follows_cue or ends_in_no_noun, next_word, before

    def _word_roles(self, texts: Sequence[list[str]]) -> tuple[Counter[str], Counter[str]]:
        """Count how often each word follows one such as "we", and stands by itself after one such as "the"."""
        rules, as_verb, as_noun = self.language.rules, Counter[str](), Counter[str]()
        # A sentence that many sites copy counts once.
        triples = {triple for tokens in texts for triple in zip(tokens, tokens[1:], tokens[2:], strict=False)}
        for before, word, after in triples:
            if before.lower() in rules.before_verbs:
                as_verb[word] += 1
            elif before.lower() in rules.before_nouns and self._kinds[after] != _WORD:
                as_noun[word] += 1
        return as_verb, as_noun

    def ends_in_noun(self, text: str) -> bool:
        """Return False if these segments show that a phrase ends in no noun, as in "long as necessary".

        An infinitive, as in "right to object", counts as a noun.
        """
        rules, (*_, before, last) = self.language.rules, ["", *text.split()]
        if not rules.before_nouns or before in rules.before_verbs - rules.clause_words:
            return True
        return self._as_verb[last] <= 1 + _VERB_USES_PER_NOUN * self._as_noun[last]

    def is_cut_short(self, terms: Terms) -> bool:
        """Return whether a phrase nearly always goes on, as "right to lodge" and "satisfying any legal" do."""
        phrase = self.phrases[terms]
        last = phrase.title.split()[-1]
        ends_sentences = self._forms[last] <= _USES_PER_SENTENCE_END * (1 + self._at_ends[last.lower()])
        most = max((count for word, count in phrase.next_terms.items() if word), default=0)
        return not ends_sentences or most > _GOES_ON * phrase.next_terms.total()

    def is_oblique(self, text: str) -> bool:
        """Return whether a phrase has another case than the nominative, or is in capitals, which hide that."""
        pattern = self.language.rules.oblique
        return bool(pattern and (pattern.match(text) or (text.isupper() and " " in text)))

    def _phrases(
        self, in_bodies: Counter[_Use], in_headings: Counter[_Use], terms_of: Mapping[Terms, Terms]
    ) -> dict[Terms, Phrase]:
        phrases: defaultdict[Terms, Phrase] = defaultdict(Phrase)
        for uses in (in_bodies, in_headings):
            for (words, as_verb, next_word, _), count in uses.items():
                if words in terms_of:
                    phrase, text = phrases[terms_of[words]], " ".join(words)
                    spellings = phrase.spellings if uses is in_bodies else phrase.in_headings
                    spellings[text] += count * (1 if as_verb else _NOUN) * (1 if self.is_oblique(text) else _NOMINATIVE)
                    phrase.uses += count
                    phrase.as_verb += count * as_verb
                    phrase.next_terms[next_word] += 1
        return dict(phrases)

    def _terms_by_text(self, uses: Counter[_Use]) -> dict[Terms, Terms]:
        """Return the terms of each phrase that is used more than once."""
        repeated = [text for text, count in Counter(text for text, *_ in uses.elements()).items() if count > 1]
        lemmatized = self.language.terms(Lemmas.of([*chain(*map(self._lemmas_of, words))] for words in repeated))
        terms = map(tuple, lemmatized.keep(~lemmatized.where(GAP)))
        return {text: found for text, found in zip(repeated, terms, strict=True) if found}

    def written(self, terms: Sequence[str]) -> list[str]:
        """Return the terms as they are written, in order, without those that another one shows already."""
        written = {term: found for term in terms if (found := self._written(term))}
        in_pairs = {word for term in written if " " in term for word in term.split()}
        shown = dict(phrase for term, phrase in written.items() if term not in in_pairs)
        return [text for own, text in shown.items() if not any(_holds(other, own) for other in shown.keys() - {own})]

    def as_word(self, lemma: str) -> str:
        """Return a single term as it is written where it stands alone, or else as it is."""
        return self.phrases[lemma,].text if (lemma,) in self.phrases else lemma.replace("_", " ")

    def _written(self, term: str) -> tuple[Terms, str] | None:
        """Return a term's terms and spelling.

        One that is part of a longer phrase nearly always, as "third" is, gives that phrase.
        """
        own = tuple(term.split())
        commonest = next((terms for terms in self._having.get(own[0], ()) if _holds(terms, own)), None)
        if commonest is None:
            # A pair that makes no phrase reaches across punctuation, and its words are of no use together.
            return (own, term.replace("_", " ")) if len(own) == 1 else None
        stands_alone = own in self.phrases and self.phrases[own].uses >= _ALONE * self.phrases[commonest].uses
        chosen = own if stands_alone else commonest
        return chosen, self.phrases[chosen].text


def _written_words(tokens: Tokens) -> tuple[list[list[str]], list[list[str]], dict[str, str]]:
    """Return the words and signs of each heading and of each body, and the lemmas of each word in lower case."""
    starts = word_starts(tokens)
    # Adding up strings joins them.
    texts = np.add.reduceat(np.array(tokens.texts, object)[tokens.numbers], starts)
    lemmas = np.add.reduceat(np.array([f"{lemma} " for lemma in tokens.lemmas], object)[tokens.numbers], starts)
    words = list(map(str.strip, texts))
    edges = (np.searchsorted(starts, places).tolist() for places in (tokens.offsets, tokens.heading_ends))
    offsets, heading_ends = edges
    headings = [words[start:end] for start, end in zip(offsets, heading_ends, strict=False)]
    bodies = [words[start:end] for start, end in zip(heading_ends, offsets[1:], strict=True)]
    return headings, bodies, dict(zip(map(str.lower, words), lemmas, strict=True))


def _holds(terms: Terms, part: Terms) -> bool:
    return any(terms[start : start + len(part)] == part for start in range(len(terms)))
