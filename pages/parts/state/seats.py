"""The sessions that this server holds, each under a key that only its own browser tab knows. All is in memory."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock
from time import monotonic
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pages.parts.state.session import Session

RELOAD_SECONDS = 15  # a tab that is away for longer was closed, and its jobs stop
KEPT_SECONDS = 2 * 3600  # for work, so that a laptop can nap or a closed tab be reopened


@dataclass(eq=False)
class Seat:
    session: "Session"
    connection: str  # Streamlit's session, which a reload replaces
    key: str = field(default_factory=lambda: secrets.token_urlsafe(24), repr=False)
    seen: float = field(default_factory=monotonic)


class Seats:
    def __init__(self, is_connected: Callable[[str], bool]) -> None:
        self.is_connected = is_connected
        self._seats: dict[str, Seat] = {}
        self._lock = Lock()

    def __contains__(self, key: str) -> bool:
        return key in self._seats

    def add(self, session: "Session", connection: str) -> Seat:
        seat = Seat(session, connection)
        with self._lock:
            self._seats[seat.key] = seat
        return seat

    def take_back(self, key: str, connection: str) -> Seat | None:
        """None while its tab is connected: a duplicate of a tab knows its key, and must not share its work."""
        with self._lock:
            seat = self._seats.get(key)
            if seat is None or (seat.connection != connection and self.is_connected(seat.connection)):
                return None
            seat.connection, seat.seen = connection, monotonic()
            return seat

    def sweep(self, now: float) -> None:
        with self._lock:
            for seat in list(self._seats.values()):
                seat.session.jobs.stop_overdue(now)
                if self.is_connected(seat.connection):
                    seat.seen = now
                elif now - seat.seen > RELOAD_SECONDS:
                    seat.session.jobs.stop()
                    if now - seat.seen > KEPT_SECONDS or not seat.session.has_work:
                        del self._seats[seat.key]


def _is_connected(connection: str) -> bool:
    from streamlit import runtime

    return runtime.get_instance().is_active_session(connection)


SEATS = Seats(_is_connected)
