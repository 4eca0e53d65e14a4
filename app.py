"""The dashboard: `streamlit run app.py`."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic

import streamlit as st

from fdrcore.paths import ASSETS, DASHBOARD
from pages.parts import tab
from pages.parts.libraries import LIBRARY_ROUTES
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


async def sweep_seats() -> None:
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        SEATS.sweep(monotonic())


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    warm_up()
    sweeping = asyncio.create_task(sweep_seats())
    yield
    sweeping.cancel()
    cancel_every_job()


app = st.App(main, routes=LIBRARY_ROUTES, lifespan=lifespan)
