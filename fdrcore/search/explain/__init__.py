"""Why a search decided as it did."""
