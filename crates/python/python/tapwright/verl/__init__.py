"""Trains a model on the phone with verl's v1 trainer. ``python -m tapwright.verl`` starts a run.

``loop`` plays the episodes, ``tasks`` draws the tasks by FCF, ``trainer`` applies SPA and the paper's objective, and
``paper.yaml`` holds the settings. docs/verl.md is the manual.
"""

from tapwright._extras import require

require("verl")
