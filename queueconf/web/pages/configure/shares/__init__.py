"""Two pages about capacities: one balances a parent's children, and one converts a subtree, such as to weights."""
