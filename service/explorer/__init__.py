"""The explorer: one site, which `server` answers with and `report` saves. `drawings` has the figures for papers.

Start at `views`. A view turns a `Snapshot` of the corpus into a template's context, and `addresses` says where it is.
The modules are imported one at a time, so that a report's workers load neither Flask nor Matplotlib.
"""
