"""Runs to a static site. `site.write_report` is the way in."""
