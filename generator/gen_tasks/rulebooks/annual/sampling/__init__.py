"""From a template and a level to a case, built so that its mechanisms change the answer."""
