"""Writes today's hashes to code_hashes.txt. `make versions` also checks the recorded outputs."""

from alqa.versions.table import HASHES, todays_hashes

HASHES.write_text("".join(f"{name} {each}\n" for name, each in todays_hashes().items()), "utf-8")
