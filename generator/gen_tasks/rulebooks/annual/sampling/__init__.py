"""From a template and a level to a case, constructed so that its mechanisms matter."""
