"""Labelled corpora: their readers, and the triple corpus that training and evaluation use."""
