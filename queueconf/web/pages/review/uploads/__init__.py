"""These pages open a draft from a whole configuration: an uploaded file, or an earlier revision."""
