"""The users' jobs: train, save, predict, evaluate, ablate and explain."""
