"""The size of each link, from one model that adjusts for its likely common causes."""
