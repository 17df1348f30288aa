"""The pages that show a cluster's configuration and edit it in a draft. There is a package for each tab."""
