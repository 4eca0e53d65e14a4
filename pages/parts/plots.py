"""Charts that do not follow the slider."""

import plotly.graph_objects as go
import streamlit as st

from fdrcore.views.style import PLOTLY_CONFIG


def show(figure: go.Figure, key: str, height: int = 300) -> None:
    st.plotly_chart(figure, key=key, height=height, config=PLOTLY_CONFIG)
