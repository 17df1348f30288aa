"""Template filters, downloads and forms that several groups of pages use."""
