import pytest

from policytopics import InputError, Segment, analyze
from policytopics.analysis.hermes.ambiguity_rules import find_hits, listed_rules
from policytopics.analysis.hermes.percentiles import percentile, quantiles_of
from policytopics.corpus.language import ENGLISH
from tests import samples


@pytest.mark.parametrize(
    ("sentence", "found"),
    [
        ("We may share your data.", [("may share", "obfuscation")]),
        ("Information about you may be disclosed.", [("may", "obfuscation"), ("be disclosed", "omission")]),
        ("From time to time we write to you.", [("From time to time", "mitigation")]),
        ("We work with carefully selected partners.", [("carefully selected", "enhancement")]),
        ("İİİ: We reserve the right to refuse.", [("reserve the right", "obfuscation")]),
        ("Updated May 2024.", []),
        ("In May we moved, to our dismay sadly.", []),
        ("You may contact us, and you also may write.", []),
        ("Optional information You may decline to answer.", []),
        ("You or your parent may, however, refuse this, and users in Canada may object.", []),
        ("We may decline your request.", [("may decline", "obfuscation")]),
        ("We log your time zone.", []),
        ("Data is collected by our bank.", []),
        ("Your data will never be sold.", []),
        ("Please read this carefully, and review it periodically.", []),
    ],
)
def test_phrases_in_context(sentence, found):
    hits = find_hits(listed_rules(), ENGLISH.read([Segment("", sentence)]))
    assert [(sentence[hit.start : hit.end], hit.rule.pattern) for hit in hits] == found


def test_percentiles():
    table = quantiles_of([*range(101)])
    assert [percentile(value, table) for value in (-5, 30, 500)] == [0, 30, 100]
    assert percentile(7, quantiles_of([7, 7])) == 50


def test_against_the_reference():
    result = analyze(samples.policy())
    assert (result.generation, result.is_policy, len(result.neighbours), len(result.ambiguities)) == (
        None,
        True,
        10,
        15,
    )
    assert 0 < result.signature_score <= 1
    assert all(result.text[found.start : found.end] == found.phrase in found.sentence for found in result.ambiguities)
    assert sum(topic.share for topic in result.topics) == pytest.approx(1, abs=0.01)
    found = {coverage.category: coverage for coverage in result.categories}
    assert found["Data Security"].passage.heading == "Security"
    assert found["International and Specific Audiences"].found
    assert "child" in found["International and Specific Audiences"].terms


def test_a_category_that_is_not_found_has_its_closest_passage():
    text = "\n\n".join(text for heading, text in samples.sections(0) if heading not in ("Children", "Your rights"))
    missing = next(c for c in analyze(text).categories if c.category == "International and Specific Audiences")
    assert (missing.found, missing.positions) == (False, [])
    assert missing.passage.text in text.replace("\n\n", "\n")


def test_a_category_shows_the_sentence_that_earned_it():
    earning = "We protect your password with encryption and keep our servers secure against unauthorized access."
    passage = f"Further matters\nOur office is a pleasant place, and we thank you for reading this far. {earning}"
    text = "\n\n".join([*(text for heading, text in samples.sections(0) if heading != "Security"), passage])
    security = next(one for one in analyze(text).categories if one.category == "Data Security")
    assert (security.sentence, security.passage.text.startswith("Our office")) == (earning, True)


def test_only_words_that_are_vague_by_themselves_are_discovered():
    extra = "News\nWe send promotional material of special interest, and our agents will likely modify it."
    found = analyze(samples.policy(extra=extra).split("\n\n", 6)[-1]).ambiguities
    assert [one.phrase for one in found if one.discovered] == ["likely"]


def test_typicality_follows_wording_and_not_length():
    once, thrice = analyze(samples.policy()), analyze("\n\n".join(map(samples.policy, range(3))))
    terms = analyze(samples.TERMS)
    assert thrice.signature_score > 1.3 * once.signature_score
    assert abs(thrice.typicality - once.typicality) < 20
    assert terms.typicality < min(5, once.typicality)
    assert "does not look like a privacy policy" in terms.warnings[0]
    assert "less typical" in terms.warnings[-1]


def test_an_odd_passage_is_the_most_unusual():
    odd = "Gardening\nThe tulips and the daffodils in our orchard are watered at dawn by volunteers, who also prune the pear trees and rake the gravel that lies between the beehives and the pond."
    assert analyze(samples.policy(extra=odd)).unusual[0].heading == "Gardening"


def test_a_hedge_on_sharing_outranks_one_in_the_introduction():
    intro = "About this policy\nWelcome to Acme. This privacy policy generally describes our commitment to your privacy, and applies to our website."
    sharing = (
        "Sharing\nWe generally sell and disclose your personal information to third party advertisers and partners."
    )
    assert [found.position for found in analyze(f"{intro}\n\n{sharing}").ambiguities if not found.discovered] == [1, 0]


SIGN_IN = (
    "Acme\nLog into Acme\nEmail or phone number\nPassword\nLog In\nForgot account? · Sign up\nEnglish (US)\nEspañol\n"
    "Français (France)\n中文(简体)\nPortuguês (Brasil)\nItaliano\nDeutsch\nVideo\nPlaces\nGames\nMarketplace"
)


@pytest.mark.parametrize(
    ("text", "statement"),
    [
        (" ", "empty"),
        ("We like you.", "too short"),
        ("Login\nUsername\nPasswort\nRegister\nImpressum · Español", "too short"),
        ("Hello", "1 word,"),
        (SIGN_IN, "sign-in page"),
        (samples.DIALLING_CODES, "sign-in page"),
        (samples.GERMAN, "not English (it looks like German)"),
    ],
)
def test_what_cannot_be_analysed_gets_a_plain_statement(text, statement):
    result = analyze(text)
    assert statement in result.warnings[0]
    assert (result.typicality, result.ambiguities) == (None, [])


def test_neighbours_leave_out_the_site_and_fold_copies(trained, add):
    add([{"site": f"copy{i}.test", "text": samples.policy(7, f"Firm{i}")} for i in range(3)])
    trained.update()
    first = trained.analyze(samples.policy(7, "Renamed").encode()).neighbours[0]
    assert (first.count, {first.site, *first.copies}) == (4, {"site7.test", "copy0.test", "copy1.test", "copy2.test"})
    own = trained.analyze("site7.test")
    assert (own.generation, own.neighbours[0].count) == (2, 3)
    assert all("site7.test" not in (row.site, *row.copies) for row in own.neighbours)


def test_files_and_addresses(workspace, server, tmp_path):
    (tmp_path / "policy.html").write_text(samples.policy_page())
    home, expected = server.add("a.test"), workspace.analyze(tmp_path / "policy.html")
    assert (
        workspace.analyze(home, allow_private=True)
        == workspace.analyze(f"{home}privacy-notice", allow_private=True)
        == expected
    )
    with pytest.raises(InputError, match="not a file, a stored site"):
        workspace.analyze("nowhere.test")


def test_a_text_is_passed_plainly(fitted):
    text = samples.policy()
    assert fitted.analyze(text) == fitted.analyze(text.encode())
    one_line = "https://shop.example is our site. " + " ".join(text.split())
    assert fitted.analyze(one_line).text.startswith("https://shop.example is our site.")
    with pytest.raises(InputError, match="or a text of 20 words or more"):
        fitted.analyze("My policies/policy of 2024.txt")


def test_related(fitted):
    relations = fitted.related("Children", top=4, depth=2)
    assert {"parent", "age", "13", "guardian"} & {relation.word for relation in relations[:4]}
    assert [relation.depth for relation in relations] == [1] * 4 + [2] * 12
    assert len({relation.word for relation in relations}) == 16
    assert not relations[0].latent
    with pytest.raises(InputError, match="did you mean cookie"):
        fitted.related("cookiie")
