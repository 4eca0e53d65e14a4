"""The dashboard: `streamlit run app.py`."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic

import streamlit as st
from streamlit import net_util

from fdrcore.paths import ASSETS, DASHBOARD
from fdrcore.runtime.threads import limit_threads
from pages.parts import tab
from pages.parts.libraries import LIBRARY_ROUTES
from pages.parts.state.allowance import allowance
from pages.parts.state.jobs import cancel_every_job
from pages.parts.state.seats import SEATS
from pages.parts.state.warming import load_frame, warm_up

SWEEP_SECONDS = 2
PAGES = DASHBOARD / "pages"
ICONS = {
    "Explore": "hub",
    "Data": "table",
    "Errors": "rule",
    "Compare": "compare_arrows",
    "Study": "science",
    "Lessons": "school",
}


def main() -> None:
    # The tab's icon comes first. Without one, Streamlit fetches the page's icon from Google.
    st.set_page_config(page_icon=str(ASSETS / "icon.svg"), layout="wide", initial_sidebar_state=280)
    pages = [st.Page(PAGES / f"{title.lower()}.py", title=title, icon=f":material/{ICONS[title]}:") for title in ICONS]
    page = st.navigation(pages, position="top")
    st.set_page_config(f"{page.title} · fdrcore")
    st.logo(str(ASSETS / "logo.svg"), icon_image=str(ASSETS / "icon.svg"))
    if tab.is_recognised():
        load_frame().show_frame(page.title)
        page.run()
    else:
        tab.keep_in_touch()


def forbid_address_lookup() -> None:
    """Before it refuses a connection from another site, Streamlit asks a service on the internet for this machine's
    address. It has no setting against that."""
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


async def sweep_seats() -> None:
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        SEATS.sweep(monotonic())


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    forbid_address_lookup()
    limit_threads(allowance().threads)
    warm_up()
    sweeping = asyncio.create_task(sweep_seats())
    yield
    sweeping.cancel()
    cancel_every_job()


app = st.App(main, routes=LIBRARY_ROUTES, lifespan=lifespan)
