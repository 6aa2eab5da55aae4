"""Get models from disk and from the Hub: encoders, adapters and model repos."""
