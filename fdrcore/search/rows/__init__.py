"""Searching rows that depend on one another: plain searches within and between groups, merged into one."""
