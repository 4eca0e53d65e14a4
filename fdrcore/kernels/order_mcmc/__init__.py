"""Family scores, and chains over the orders of the variables."""
