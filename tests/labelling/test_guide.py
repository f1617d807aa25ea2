"""The guide's commands and program work as they are written."""

import re
import shlex
from pathlib import Path

from transformers import AutoModelForQuestionAnswering, AutoTokenizer

from alqa.cli import main
from tests.labelling.support import fill_in, read_csv
from tests.support import ROOT

GUIDE = (ROOT / "docs/labelling.md").read_text("utf-8")


def test_the_guide(gold, capsys):
    batches = {}
    for block in re.findall(r"```sh\n(.*?)```", GUIDE, re.DOTALL):
        for line in block.splitlines():
            main(shlex.split(line)[1:])
            if (out := re.search(r"--out (\S+\.xlsx)", line)) is not None:
                batches[out[1]] = fill_in(Path(out[1]), gold)
    (program,) = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)
    exec(program)

    assert [len(batch) for batch in batches.values()] == [60, 20, 20]
    assert len({texts for batch in batches.values() for texts in batch}) == 100
    test, *picked = ({context for _, context in batch} for batch in batches.values())
    assert all(test.isdisjoint(contexts) for contexts in picked)
    printed = capsys.readouterr().out
    assert "The last batch changed f1 by" in printed and "| exact_match" in printed
    assert Path("curve.png").read_bytes().startswith(b"\x89PNG")
    AutoTokenizer.from_pretrained("model")
    _, loaded = AutoModelForQuestionAnswering.from_pretrained("model", output_loading_info=True)
    assert not loaded["missing_keys"]
    words = [len(row[1].split()) for row in read_csv(Path("sentences-1.csv"))[1:]]
    assert sum(words[:-1]) < 100 <= sum(words)
    assert len(read_csv(Path("batch-3.csv"))) == 21
