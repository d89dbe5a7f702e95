"""A static site about runs. Start at `site.write_report`."""
