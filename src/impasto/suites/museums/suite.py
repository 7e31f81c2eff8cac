"""A suite made from a manifest and its works' bundles."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from impasto.core.answer_key import AnswerKey
from impasto.core.suite import Selection, Suite
from impasto.core.task import Task
from impasto.errors import InputError
from impasto.imaging.picture import Picture
from impasto.suites.museums.bundle import Bundle, works_folder
from impasto.suites.museums.fetching import FetchResult, fetch, take_stock
from impasto.suites.museums.manifest import Manifest, find_work, labels_of, task_id
from impasto.suites.museums.work import Work


class MuseumSuite(Suite):
    headline = "visual"

    def __init__(self, manifest: Manifest, store: Path | None = None) -> None:
        """With a `store` of bundles, the suite uses those alone and never the cache."""
        self.manifest = manifest
        self.store = store
        self.description = manifest.description
        self.default_medium = manifest.default_medium
        self.subsets = tuple(manifest.subsets)

    @property
    def folder(self) -> Path:
        return self.store or works_folder()

    def tasks(self, selection: Selection) -> Iterator[Task]:
        chosen = self.manifest.narrowed(selection)
        suite = f"{chosen.name}-v{chosen.version}"
        fetched = self.obtain(chosen.works, selection.offline)
        for problem in fetched.problems(chosen.works):
            selection.on_missing(problem)
        for work in chosen.works:
            if bundle := fetched.bundles.get(work.id):
                yield _work_task(work, bundle, self.folder, selection, suite)
        for brief in chosen.briefs:
            task = Task.from_prompt(brief.prompt, selection.medium, size=selection.size)
            yield replace(task, id=brief.name, title=brief.title, suite=suite, labels=brief.labels)

    def listing(self, selection: Selection) -> Iterator[dict[str, Any]]:
        chosen = self.manifest.narrowed(selection)
        for work in chosen.works:
            yield {
                "id": task_id(work),
                **work.model_dump(include={"title", "artist", "date"}),
                **work.labels,
                **work.model_dump(include={"museum", "object_id"}),
                # Elsewhere `medium` means ink, pencil or code.
                "technique": work.medium,
            }
        for brief in chosen.briefs:
            yield {"id": brief.name, "title": brief.title, "prompt": brief.prompt, **brief.labels}

    def obtain(self, works: tuple[Work, ...], offline: bool) -> FetchResult:
        if self.store or offline:
            return take_stock(works, self.folder)
        return fetch(works)


def single_task(reference: str, selection: Selection) -> Task:
    work = find_work(reference)
    fetched = take_stock([work], works_folder()) if selection.offline else fetch([work])
    for problem in fetched.problems([work]):
        raise InputError(problem)
    return _work_task(work, fetched.bundles[work.id], works_folder(), selection, None)


def _work_task(
    work: Work, bundle: Bundle, store: Path, selection: Selection, suite: str | None
) -> Task:
    facts, source = work if work.title else bundle.work, bundle.source
    target = Picture.from_file(store / work.id / bundle.image.file, selection.size or bundle.canvas)
    # Te Papa's terms ask for its own caption to be shown.
    credit = source.credit_line if work.museum == "tepapa" and source.credit_line else facts.credit
    return Task(
        id=task_id(work),
        title=facts.title or work.reference,
        medium=selection.medium,
        size=target.size,
        brief=bundle.brief,
        target=target,
        suite=suite,
        labels=labels_of(work),
        provenance={
            "credit": credit + ("" if source.kind == "download" else f" ({source.kind})"),
            "url": source.url,
            "museum": work.museum,
            "object_id": work.object_id,
            "rights": source.rights,
            "credit_line": source.credit_line,
            "source": source.kind,
            "image_sha256": bundle.image.sha256,
            "original_size": bundle.image.original_size,
        },
        key=AnswerKey(rubric=bundle.rubric and bundle.rubric.model_dump(mode="json")),
    )
