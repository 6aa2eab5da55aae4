"""Russian verbal metaphor after Badryzlova and Panicheva: their corpus and feature classifier."""
