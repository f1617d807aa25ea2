import csv

import pandas as pd
import pytest

from alqa.analysis.csv_files import read_csv, write_csv

TEXTS = [
    *("=1+1", "+49", "-x", "@SUM(A1)", "\t=1", "'=quoted", "''-twice", "'tis", "NA", "nan", "007"),
    *("", " ", "True", 'a "b", c', "a\rb", "a\r\nb", "a\nb", "a\u2028b", "日本 🙂"),
]


def test_text_and_numbers_come_back_as_they_were(tmp_path):
    frame = pd.DataFrame({"text": TEXTS, "value": -0.1 - 0.2, "seed": -3, "shared": True})
    write_csv(frame, tmp_path / "a.csv")
    pd.testing.assert_frame_equal(read_csv(tmp_path / "a.csv"), frame, check_exact=True)


@pytest.mark.parametrize("column", ["dataset", "strategy", "id", "label"])
def test_a_column_of_names_that_look_like_numbers_stays_text(tmp_path, column):
    write_csv(pd.DataFrame({column: ["007", "1e3"]}), tmp_path / "a.csv")
    assert read_csv(tmp_path / "a.csv")[column].tolist() == ["007", "1e3"]


def test_no_cell_or_header_starts_a_formula(tmp_path):
    write_csv(pd.DataFrame({"=head": TEXTS, "other": "-"}), tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))
    assert len(rows) == len(TEXTS) + 1
    assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@\t"))]


def test_numbers_are_not_guarded(tmp_path):
    write_csv(pd.DataFrame({"id": ["-a", "b"], "low": [-1.5, None]}), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes() == b"id,low\n'-a,-1.5\nb,\n"
