"""What the topics say about documents and passages, and the themes that are new.

Start at `shares` for a document's topics, at `leading` for a topic's passages, and at `emerging` for new themes.
"""

from policytopics.analysis.themes.adoption import Adoption, theme_passages
from policytopics.analysis.themes.balance import balanced, policy_weights
from policytopics.analysis.themes.emerging import Theme, find_themes
from policytopics.analysis.themes.leading import LeadingTopics, leading_ids, positions_by_topic
from policytopics.analysis.themes.passages import quotations, theme_quotations, theme_sentence
from policytopics.analysis.themes.shares import SHARE_MODELS, TopicShares, TopicTable, topic_shares
from policytopics.analysis.themes.spelling import spelling_of
from policytopics.analysis.themes.topic_names import named_topics
from policytopics.analysis.themes.windows import Window, default_start

__all__ = [
    "SHARE_MODELS",
    "Adoption",
    "LeadingTopics",
    "Theme",
    "TopicShares",
    "TopicTable",
    "Window",
    "balanced",
    "default_start",
    "find_themes",
    "leading_ids",
    "named_topics",
    "policy_weights",
    "positions_by_topic",
    "quotations",
    "spelling_of",
    "theme_passages",
    "theme_quotations",
    "theme_sentence",
    "topic_shares",
]
