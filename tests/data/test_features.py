import pytest

CLEAN = "x,y,label\n1.5,-2,rosé\n0.25,1200,red\n"


@pytest.fixture
def read(write, load):
    def read_table(content, **keys):
        write("own.csv", content)
        return load("own.csv", "classification", **keys)[0]

    return read_table


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , ").replace("-", "−"),
        CLEAN.replace("\n", ",,\n,,,,\n\n"),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
        "Wines by class,,\nTarget\n\n" + CLEAN,
        'CLASS,X,"Y"\n"rosé",1.5,-2\nred,.25,1.2E3',
        ",x,y,label\n0,1.5,-2,rosé\n1,0.25,1200,red\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content, read):
    table = read(content)
    assert table["features"].to_pylist() == [[1.5, -2], [0.25, 1200]]
    assert table["label"].to_pylist() == ["rosé", "red"]
    assert table["id"] == read(CLEAN)["id"]


def test_own_ids_and_a_named_label_column_stay_text(read):
    table = read("ID,Wine type,class\n007,NA,1\n", label_column="wine_type")
    assert table.to_pylist() == [{"id": "007", "features": [1], "label": "NA"}]


def test_labels_that_differ_in_case_get_a_warning(write, load):
    write("own.tsv", "a\ty\n1\tYes\n2\tyes\n")
    assert "only in case" in load("own.tsv", "classification")[1]["warnings"][0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,2\n", "set 'label_column'"),
        ("a,label,class\n1,2,3\n", "both 'label' and 'class'"),
        ("a,A,label\n1,2,3\n", "2 columns are called 'a'"),
        ("a,,label\n1,2,3\n", "column 2 has no name"),
        ("a,label\n", "no features"),
        ("a,label\n\n1,\n", "row 3: no 'label'"),
        ("a,label\n1,5,red\n", "row 2: 3 cells under a header of 2"),
        ("a,label\n1,x\n,y\n", "row 3, column 'a': '' is not a plain number"),
        ("a,label\n1e99,x\n", "'1e99' is not a plain number"),
        ("a;label\n1,234;x\n", "'1,234' is not a plain number"),
        ("a;label\n1,5;x\n2,5;x\n1.200;y\n", "row 4, column 'a': '1.200'"),
        ("id,a,label\n1,1,x\n1,2,y\n", "the id '1' is used twice"),
        (CLEAN.encode("cp1252"), "line 2: not text in UTF-8"),
    ],
)
def test_bad_or_ambiguous_input_names_its_cause(content, message, read, refusal):
    refused = refusal(read, content)
    assert "own.csv" in refused and message in refused


def test_mnist_from_a_file_is_scaled_and_cut_to_threes_and_fives(write, load, refusal):
    header = ",".join(["label", *(f"pixel{i}" for i in range(784))])
    write("mnist/3v5.csv", "\n".join([header, "3" + ",255" * 784, "7" + ",0" * 784]))
    table, facts = load("mnist/3v5", "classification")
    assert table.drop_columns("id").to_pylist() == [{"features": [1] * 784, "label": "3"}]
    assert facts["dropped"] == {"digits other than 3 and 5": 1}
    write("mnist/3v5.csv", "\n".join([header, "3" + ",0.5" * 784]))
    assert "784 pixels from 0 to 255" in refusal(load, "mnist/3v5", "classification")
