"""Deriving mistakes and scenarios. Manifests store the result, so this may improve between releases."""
