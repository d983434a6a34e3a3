"""What the reader's network is asked: each output is the log-odds of one question about a word or a passage."""

from itertools import accumulate, pairwise

from policytopics.corpus.wordlists import wordlist

COLLECTS, SHARES, SELLS, KEEPS = ACTS = ("collects", "shares", "sells", "keeps")
# The practices that a sentence states outright. The others follow from the statements of acts.
READ_PRACTICES = (
    "targeted-ads",
    "trains-ai",
    "honours-gpc",
    "honours-dnt",
    "law-enforcement",
    "business-transfer",
    "transfers-abroad",
    "automated-decisions",
    "legal-basis",
    "data-protection-officer",
    "minimum-age",
    "right:access",
    "right:delete",
    "right:correct",
    "right:portability",
    "right:object",
    "right:restrict",
    "right:withdraw-consent",
    "right:complain",
    "right:opt-out-of-sale",
    "right:limit",
    "right:non-discrimination",
)
DATA, PARTIES, PURPOSES, LIMITS, PERIOD, AGE = ROLES = ("data", "parties", "purposes", "limits", "period", "age")
# For each of the first four roles, its kinds with their titles.
KINDS: dict[str, dict[str, str]] = wordlist("analysis.statements", "kinds")
# A denial with one of these limits holds for only some people or cases, and one with these is general all the same.
NARROWING = frozenset(("children", "product", "opt-out", "other"))
EXCEPTIONS = frozenset(("consent", "exception"))

# A passage's outputs: whether it affirms, and whether it denies, each act and each practice.
HEADS = tuple((name, stance) for name in (*ACTS, *READ_PRACTICES) for stance in ("yes", "no"))
ACT_HEADS = HEADS[: 2 * len(ACTS)]

# A word's outputs: whether it is in a phrase of each role and, if so, whether it begins that phrase, of which kinds the
# phrase is, and to which statements of acts it belongs. The last two are for users' own practices: whether what the
# word names is denied, and whether it is only mentioned.
ROLE_KINDS = tuple((role, kind) for role, kinds in KINDS.items() for kind in kinds)
_WIDTHS = (len(ROLES), 1, len(ROLE_KINDS), len(ACT_HEADS), 2)
HAS_ROLE, BEGINS, HAS_KIND, BELONGS, POLARITY = (slice(*ends) for ends in pairwise(accumulate(_WIDTHS, initial=0)))
WORD_OUTPUTS = sum(_WIDTHS)
