"""Bundles as datasets. The name is plural because `gen_tasks.export` is the public function."""
