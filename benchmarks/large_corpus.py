"""Any number of dated policies, made from the large crawl's 20,000 so that they grow as those do.

The first 20,000 sites are the real ones. Each further round makes one site from each real one. Lines that several real
policies share are kept, so templates go on recurring. A line that only one has is recombined: its second half is
replaced by that of another such line of the same length. In such a line, a word that only one real policy has is
reworded by a suffix, which makes it a new word.

In the real crawl, distinct lines and words grow as a power of the number of policies (Heaps' law). Both powers are
measured here, and the chances of recombining and of rewording fall so that both curves go on.

Every tenth row is a later version of an earlier site's policy, with one line in twenty recombined. One row in seven
of the last year has a planted theme, so that there is one to follow.

Usage: FOLDER COUNT NEW NIGHTS
"""

import json
import math
import random
import re
import string
import sys
import zlib
from collections import Counter
from datetime import date, timedelta
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.themes import planted_passage
from training import datasets

FIRST_DAY, DAYS = date(2020, 1, 1), 2500
_VERSION_EVERY, _THEME_EVERY = 10, 7
_EDITED_SHARE = 0.05
_WORD = re.compile(r"[a-z]+", re.IGNORECASE)


def _checksum(text):
    return zlib.crc32(text.encode(errors="replace"))


def _lines(text):
    return set(text.split("\n"))


def _words(text):
    return set(_WORD.findall(text.lower()))


def _rare_and_growth(texts, parts_of):
    """The parts that only one text has, and the power by which distinct parts grow from a tenth of the texts to all."""
    counts = Counter()
    for number, text in enumerate(texts, 1):
        counts.update(parts_of(text))
        if number == len(texts) // 10:
            in_a_tenth = len(counts)
    return [part for part, count in counts.items() if count == 1], math.log10(len(counts) / in_a_tenth)


class LargeCorpus:
    def __init__(self):
        self.real = list(datasets.rows("crawl.jsonl.xz"))
        texts = [row["text"] for row in self.real]
        rare_lines, self.line_growth = _rare_and_growth(texts, _lines)
        rare_words, self.word_growth = _rare_and_growth(texts, _words)
        self.rare_words = set(rare_words)
        # Lines of one length are in a random order, so that neighbours are from different policies.
        self.rare_lines = sorted(rare_lines, key=lambda line: (line.count(" "), _checksum(line), line))
        self.places = {line: place for place, line in enumerate(self.rare_lines)}

    def rows(self, count):
        """The first rows, spread evenly over seven years."""
        return (self.row(number, number * DAYS // count) for number in range(count))

    def night(self, count, new, nights_before=0):
        """The rows that follow the first `count` and those of earlier nights, seen on the day after."""
        first = count + nights_before * new
        return (self.row(number, DAYS + nights_before) for number in range(first, first + new))

    def row(self, number, day):
        versions, place = divmod(number, _VERSION_EVERY)
        is_version = place == _VERSION_EVERY - 1
        row = self._edited(self._site(versions * 4)) if is_version else self._site(number - versions)
        if day > DAYS - 365 and number % _THEME_EVERY == 0:
            row = row | {"text": f"{row['text']}\n\n{planted_passage(random.Random(number))}"}
        return row | {"date": (FIRST_DAY + timedelta(days=day)).isoformat()}

    def _site(self, number):
        round_, place = divmod(number, len(self.real))
        row = self.real[place]
        if not round_:
            return row
        size, generator = number / len(self.real), random.Random(number)
        recombining, rewording = size ** (self.line_growth - 1), size ** (self.word_growth - self.line_growth)
        lines = [
            self._reworded(self._recombined(line, round_), round_, rewording)
            if line in self.places and generator.random() < recombining
            else line
            for line in row["text"].split("\n")
        ]
        host = urlsplit(row["url"]).hostname
        return row | {"url": f"https://{host}.round{round_}.example/", "text": "\n".join(lines)}

    def _edited(self, row):
        generator = random.Random(row["url"])
        lines = [
            _spliced(line, generator.choice(self.rare_lines)) if generator.random() < _EDITED_SHARE else line
            for line in row["text"].split("\n")
        ]
        return row | {"text": "\n".join(lines)}

    def _recombined(self, line, round_):
        return _spliced(line, self.rare_lines[self.places[line] - round_])

    def _reworded(self, line, round_, chance):
        """A word has the same fate all through a round."""
        suffix = "".join(string.ascii_lowercase[int(digit)] for digit in str(round_)) + "x"

        def spelt(match):
            is_new = match[0].lower() in self.rare_words and _checksum(match[0].lower() + suffix) < chance * 2**32
            return match[0] + suffix * is_new

        return _WORD.sub(spelt, line)


def _spliced(line, other):
    first, second = line.split(" "), other.split(" ")
    return " ".join(first[: len(first) // 2] + second[len(second) // 2 :])


def write_files(folder, count, new, nights):
    """0.jsonl has the first rows, and each further file a night's."""
    corpus = LargeCorpus()
    print(f"  distinct lines grow with the power {corpus.line_growth:.2f}, and words with {corpus.word_growth:.2f}")
    folder.mkdir(parents=True, exist_ok=True)
    for number, rows in enumerate([corpus.rows(count), *(corpus.night(count, new, night) for night in range(nights))]):
        with (folder / f"{number}.jsonl").open("w") as file:
            file.writelines(json.dumps(row) + "\n" for row in rows)


if __name__ == "__main__":
    write_files(Path(sys.argv[1]), *map(int, sys.argv[2:]))
