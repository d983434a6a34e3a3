"""The whole pipeline on fictional sites, which are served on loopback. Start at `run_demo`."""

from policytopics.demo.pipeline import run_demo
from policytopics.demo.tutorial import tutorial_sites

__all__ = ["run_demo", "tutorial_sites"]
