"""One table's links, within a limit of time."""

from dataclasses import dataclass, field
from itertools import product
from threading import Timer

import fdrcore
from fdrcore.errors import Cancelled, InputError


@dataclass
class Analyst:
    """Analyses tables with one method, and keeps the reason for each table that it had to skip."""

    method: str | None = None  # the default
    q: float = 0.05
    seconds: float = 20.0
    threads: int = 1
    skipped: dict[str, str] = field(default_factory=dict)

    def result(self, name, table):
        """None if the table is refused or takes too long."""
        progress = fdrcore.Progress()
        timer = Timer(self.seconds, progress.cancel)
        timer.start()
        try:
            options = {"method": self.method} if self.method else {}
            skeleton = fdrcore.learn(fdrcore.prepare(table), threads=self.threads, progress=progress, **options)
            return fdrcore.estimate_fdr(skeleton)
        except Cancelled:
            self.skipped[name] = f"over {self.seconds:g} s"
        except InputError as error:
            self.skipped[name] = str(error)
        finally:
            timer.cancel()
        return None

    def links(self, name, table):
        result = self.result(name, table)
        return None if result is None else self.kept(result)

    def kept(self, result):
        """The links, where a factor also stands for the dummies that it was made from."""
        links, dummies = result.select(q=self.q), dict(result.skeleton.data.dummies)
        also = {
            f"{end}_also": [
                (*others, *dummies.get(name, ())) for name, others in zip(links[end], links[f"{end}_also"], strict=True)
            ]
            for end in "xy"
        }
        return links.assign(**also)


def pairs_of(link):
    """Every pair of columns that a row of the link table may stand for."""
    return list(product((link.x, *link.x_also), (link.y, *link.y_also)))


def discoveries(links):
    """The rows of a link table that count in its FDR."""
    return [link for link in links.itertuples() if not link.assumed and not link.derived]
