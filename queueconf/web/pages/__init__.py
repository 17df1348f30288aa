"""The views and forms of every page. Each package's templates are at the same path under templates/."""
