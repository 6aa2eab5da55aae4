"""`python -m deepmet` is the `deepmet` command."""

from deepmet.cli import main

main()
