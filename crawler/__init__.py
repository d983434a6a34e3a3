"""Finds and fetches policies.

Start at `visit`, which leads from one site's home page to its policy, by way of `home` and `following`. `spider` runs a
batch of visits on Scrapy, and `batches` gives each batch a process of its own. `recording` stores what comes back.
"""
