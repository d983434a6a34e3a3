"""What the topics say about documents and passages. Start at `shares`."""

from policytopics.analysis.themes.examples import topic_examples
from policytopics.analysis.themes.shares import SHARE_MODELS, TopicShares, topic_shares, topic_weights

__all__ = ["SHARE_MODELS", "TopicShares", "topic_examples", "topic_shares", "topic_weights"]
