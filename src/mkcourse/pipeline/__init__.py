"""The steps that `build`, `serve` and `check` share: read, run notebooks, render, link."""

from mkcourse.pipeline.pipeline import FileChanges, Pipeline

__all__ = ["FileChanges", "Pipeline"]
