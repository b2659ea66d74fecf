"""A small directory of invented pantries in real Kansas towns, for trying the bot."""

from pathlib import Path

SAMPLE = Path(__file__).with_name("directory.csv")
NOTICE = "These sample pantries are fictional. Give your own directory with --directory FILE."
