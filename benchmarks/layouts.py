"""Layouts: whether a policy gets the same answers as a saved page, a browser's copy, a Word file and a PDF.

It needs Chromium and pandoc on `PATH`. Every second English policy is set aside for this figure; the argument `tuning`
scores the others instead.
"""

import re
import subprocess
import sys
from statistics import mean

from benchmarks.common import SCRATCH, fresh
from policytopics import extract
from policytopics.corpus.document import Page
from policytopics.corpus.extraction import decode
from policytopics.crawler.http.browser import OFFLINE, chromium
from training import datasets

LAYOUTS = {
    "copy.txt": "a browser's copy",
    "page.txt": "the whole page's text",
    "policy.docx": "Word",
    "policy.pdf": "PDF",
}
REFRESH = re.compile(r"<meta[^>]*http-equiv=.?refresh[^>]*>", re.IGNORECASE)
# Some pages leave it to a script to fade their text in.
OPAQUE = "<style>* { opacity: 1 !important }</style>"
# Select the policy as a reader would: the element whose words best match the gold text. Our extractor has no say.
SELECT_POLICY = """gold => {
  const words = text => text.toLowerCase().match(/[a-z]+/g) || [];
  const wanted = new Map();
  for (const word of words(gold)) wanted.set(word, (wanted.get(word) || 0) + 1);
  const total = words(gold).length;
  const f1 = element => {
    const left = new Map(wanted), found = words(element.innerText || "");
    const shared = found.filter(word => left.get(word) && left.set(word, left.get(word) - 1)).length;
    return 2 * shared / (found.length + total);
  };
  for (const details of document.querySelectorAll("details")) details.open = true;
  const large = [document.body, ...document.body.querySelectorAll("*")].filter(
    element => element.textContent.length > total && element.getClientRects().length);
  const scores = large.map(f1), policy = large[scores.lastIndexOf(Math.max(...scores))];
  getSelection().selectAllChildren(policy);
  const texts = [getSelection().toString(), document.body.innerText];
  getSelection().removeAllRanges();
  for (const element of policy.querySelectorAll("img, svg, script, style, iframe")) element.remove();
  return [...texts, policy.innerHTML];
}"""


def policies(is_tuning):
    english = [
        (row, page)
        for row, page in datasets.pages("legal-pages")
        if (row["kind"], row["format"], row["lang"]) == ("privacy_policy", "html", "en")
    ]
    return english[0 if is_tuning else 1 :: 2]


def folder_of(row):
    return SCRATCH / "layouts" / row["file"].removeprefix("pages/").partition(".")[0]


def write_layouts(pages):
    """Write each policy's layouts, with the page's scripts off and every request refused."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium(), args=OFFLINE)
        for row, page in pages:
            tab = browser.new_page(java_script_enabled=False, offline=True)
            tab.route("**", lambda route: route.abort())
            tab.set_content(REFRESH.sub("", decode(Page(page))), wait_until="domcontentloaded")
            gold = re.sub(r"\]\([^)]*\)", "]", datasets.gold_text(row))
            selection, whole_page, markup = tab.evaluate(SELECT_POLICY, gold)
            folder = folder_of(row)
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "copy.txt").write_text(selection, "utf-8")
            (folder / "page.txt").write_text(whole_page, "utf-8")
            to_word = ["pandoc", "--sandbox", "--quiet", "--from=html", "--output", folder / "policy.docx"]
            subprocess.run(to_word, input=markup.encode(), check=True)
            tab.set_content(OPAQUE + markup, wait_until="domcontentloaded")
            tab.pdf(path=folder / "policy.pdf", margin=dict.fromkeys(("top", "right", "bottom", "left"), "2cm"))
            tab.close()


def stances(analysis):
    return {stated.practice: stated.stance for stated in analysis.practices}


def passages(data):
    """Each segment's words, without bullets and numbers."""
    return {tuple(re.findall(r"[a-z]{3,}", segment.text.lower())) for segment in extract(data).segments}


def main(is_tuning):
    pages = policies(is_tuning)
    if unwritten := [(row, page) for row, page in pages if not (folder_of(row) / "policy.pdf").exists()]:
        write_layouts(unwritten)
    workspace = fresh("layouts-workspace")
    originals = [(folder_of(row), workspace.analyze(page), passages(page)) for row, page in pages]
    for name, title in LAYOUTS.items():
        differences, agreements, equal_segments, of_whole_texts = [], [], [], []
        for folder, original, original_passages in originals:
            data = (folder / name).read_bytes()
            analysis = workspace.analyze(data)
            differences.append(abs((analysis.typicality or 0) - (original.typicality or 0)))
            # A practice on which both are silent is not counted as an agreement.
            ours, theirs = stances(analysis), stances(original)
            own = [ours.get(practice) == theirs.get(practice) for practice in ours | theirs]
            agreements += own
            # A browser does not copy what a page has folded away.
            of_whole_texts += own if analysis.words >= 0.8 * original.words else []
            equal_segments.append(len(passages(data) & original_passages) / len(original_passages))
        print(
            f"{title} ({len(pages)}): typicality differs by {mean(differences):.1f}, at most {max(differences):.0f}; "
            f"{mean(agreements):.1%} of {len(agreements)} stances agree; {mean(equal_segments):.0%} of segments are equal; "
            f"with four fifths of the words or more, {mean(of_whole_texts):.1%} of {len(of_whole_texts)} stances agree"
        )


if __name__ == "__main__":
    main(is_tuning="tuning" in sys.argv[1:])
