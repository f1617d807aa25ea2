"""`make versions`: writes the hashes of today's files as those that the versions stand for."""

from alqa.versions.table import HASHES, todays_hashes

HASHES.write_text("".join(f"{name} {each}\n" for name, each in todays_hashes().items()), "utf-8")
