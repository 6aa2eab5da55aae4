"""What `train.py` does: folds, checkpoints, and the run folder."""
