"""The pages that balance siblings and convert capacities."""
