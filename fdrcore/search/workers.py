"""Running kernels on several threads, each with a test and a record of its own."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from fdrcore.kernels.citests import independence
from fdrcore.kernels.citests.blindness import CACHED_PAIRS
from fdrcore.kernels.citests.handles import Test
from fdrcore.kernels.citests.independence import Rules
from fdrcore.runtime.progress import Progress
from fdrcore.runtime.threads import run_workers

Result = TypeVar("Result")
Work = Callable[[Test, Rules], Result]


class Workers:
    """Each thread's trace has the shape of `rules.trace`. Keywords of `run` and `call` replace fields of the rules."""

    def __init__(self, new_test: Callable[[], Test], rules: Rules, threads: int | None, progress: Progress) -> None:
        self.new_test, self.rules, self.threads, self.progress = new_test, rules, threads, progress
        self.records: list[Rules] = []
        self._idle: list[tuple[Test, Rules]] = []

    @property
    def test_count(self) -> int:
        return sum(int(rules.tally[independence.TESTS]) for rules in self.records)

    def run(self, stage: str, total: int, work: Work[Result], **changes: Any) -> list[Result]:
        """Calls `work` on each thread. `progress.done` is their shared queue."""
        self.progress.begin(stage, total)
        return run_workers(lambda: self.call(work, **changes), self.threads if total > 1 else 1, self.progress)

    def call(self, work: Work[Result], **changes: Any) -> Result:
        """Calls `work` once, on this thread."""
        try:
            test, rules = self._idle.pop()
        except IndexError:
            test = self.new_test()
            rules = self.rules._replace(
                tally=np.zeros(16, np.int64),  # two cache lines, so that no other thread writes beside it
                trace=np.empty_like(self.rules.trace),
                marginals=np.zeros((CACHED_PAIRS, 3)),
            )
            self.records.append(rules)
        try:
            return work(test, rules._replace(**changes) if changes else rules)
        finally:
            self._idle.append((test, rules))
