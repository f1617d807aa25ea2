"""`make versions`: records what each part computes, and then the hashes of today's code.

outputs.yaml has what each part of alqa makes of small inputs, and fingerprints.yaml the
fingerprints of a study's jobs. Both say under which version. Nothing is written if a line of
theirs would change under the same version.

After an edit to a case's own input, delete that case's lines, and they are recorded anew. Do that
in a commit of its own, in which alqa is as it was.
"""

import os
import sys
from pathlib import Path
from runpy import run_module
from tempfile import TemporaryDirectory

os.environ["CUDA_VISIBLE_DEVICES"] = ""  # A GPU draws other dropout.
os.environ["TRANSFORMERS_VERBOSITY"] = "error"

from tests.versions import guard

with TemporaryDirectory() as scratch:
    records = guard.fingerprints(Path(scratch, "planned")), guard.outputs(Path(scratch, "run"))
if refusal := guard.record_again(*records):
    sys.exit(refusal)
run_module("alqa.versions")
