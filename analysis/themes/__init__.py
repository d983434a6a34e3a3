"""What the topics say about documents and passages. Start at `shares`."""

from policytopics.analysis.themes.shares import topic_shares, topic_weights

__all__ = ["topic_shares", "topic_weights"]
