"""Was my file read rightly?"""

import streamlit as st

from fdrcore.paths import ASSETS
from pages.parts.data import columns as data_columns
from pages.parts.data import knowledge as data_knowledge
from pages.parts.data import reading as data_reading
from pages.parts.data import reference as data_reference
from pages.parts.data import rows as data_rows
from pages.parts.header import work_header
from pages.parts.state.session import current_recipe, session
from pages.parts.text import heading, page_link

state, recipe = session(), current_recipe()

TABS = {
    "Columns": data_columns.show,
    "Rows": data_rows.show,
    "Table": data_reading.show,
    "Prior knowledge": data_knowledge.show,
    "Reference graph": data_reference.show,
}


def data_page() -> None:
    st.html(ASSETS / "data.css")
    with st.container():
        if state.message and state.message.rejected:
            data_reading.show_rejected(state.message.rejected)
    if state.awaits_upload:
        heading("Your data", "Choose a file in the sidebar, or paste a table here.")
        data_reading.paste()
    else:
        with work_header():
            with st.popover("Paste a table", key=f"paste-{recipe.origin_key}"), st.container(width=560):
                data_reading.paste()
            page_link("explore", "See the links", icon=":material/arrow_forward:")
        for tab, show in zip(st.tabs(list(TABS), key="data-tab", on_change="rerun"), TABS.values(), strict=True):
            if tab.open:
                with tab:
                    show(recipe)


data_page()
