"""``python -m solpred``."""

from solpred.cli import main

main()
