"""Settings by name. The commands list these without importing a library."""

PRECISIONS = ("auto", "fp32", "bf16", "int8")

# The Russian classifier's.
FEATURES = ("sem", "lex", "morph", "flags", "quotes", "length")
WINDOWS = ("arguments", "2", "3", "4", "5", "sentence")
MEASURES = ("delta-p", "weirdness", "t-test", "log-likelihood", "kl")
# How much is kept of a verb's grammemes, and of a noun's.
GRAMMEMES = ("pos-pos", "full-full", "short-full", "full-short", "short-short")
NGRAMS = (1, 2, 3)
NAVEC = "navec"
