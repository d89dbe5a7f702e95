"""The statistics of runs. The closing summary and the report both take their figures from here."""
