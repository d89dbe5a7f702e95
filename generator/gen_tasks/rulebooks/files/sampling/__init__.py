"""Drawing cases that meet conditions. A change here changes bytes, so it needs a new sampler version."""
