"""Workbooks, statistical packages' files, Parquet and survey platforms' exports."""

import random
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter
import xlwt

from latentia.data import delimited, limits
from latentia.data.dataset import Dataset
from latentia.data.frames import read_parquet
from latentia.data.reader import read_dataset
from latentia.data.reading import Reading
from latentia.data.responses import collect_responses
from latentia.data.selection import Selection, choose_items
from latentia.data.workbooks import read_workbook
from latentia.errors import InputError


def write_xls(frame, path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Answers")
    for i, row in enumerate([list(frame), *frame.to_numpy().tolist()]):
        for j, cell in enumerate(row):
            if not pd.isna(cell):
                sheet.write(i, j, cell)
    book.save(str(path))


WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False, float_format="%.4f"),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "ods": lambda frame, path: frame.to_excel(path, index=False, engine="odf"),
    "xls": write_xls,
    "sav": pyreadstat.write_sav,
    "zsav": lambda frame, path: pyreadstat.write_sav(frame, path, compress=True),
    "dta": pyreadstat.write_dta,
    "sas7bdat": pyreadstat.write_sas7bdat,
    "parquet": lambda frame, path: frame.to_parquet(path),
}
BINARY = ["xlsx", "ods", "xls", "sav", "dta", "sas7bdat", "parquet"]


def survey(seed=0):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(70, 120))
    frame = pd.DataFrame(
        {
            "q1": rng.integers(1, 6, n),
            "q2": rng.integers(-2, 3, n),
            "size": rng.normal(5, 2, n).round(int(rng.integers(1, 4))),
            "mood": rng.choice(["Never", "Sometimes", "Always"], n),
            "city": rng.choice(["Zürich", "東京", "Сочи"], n),
        }
    )
    frame = frame.mask(rng.random(frame.shape) < 0.1)
    frame.insert(0, "id", [f"{i:05}" for i in rng.permutation(n)])
    return frame


def written(tmp_path, suffix, frame):
    WRITERS[suffix](frame, path := tmp_path / f"survey.{suffix}")
    return path


def labels(column):
    return [category.label for category in column.categories]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("suffix", WRITERS)
def test_a_written_table_reads_back(tmp_path, suffix, seed):
    frame = survey([seed, *suffix.encode()])
    dataset = read_dataset(written(tmp_path, suffix, frame))
    selection = Selection(items=list(frame)[1:])
    found, expected = (collect_responses(d, selection) for d in (dataset, read_dataset(frame)))
    assert dataset.cells("id").tolist() == frame["id"].tolist()
    assert found.items == expected.items
    for part in "codes", "values", "pattern_of_row":
        np.testing.assert_array_equal(getattr(found, part), getattr(expected, part))


def test_the_sheet_of_answers_is_found_or_chosen(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        pd.DataFrame({"About": ["Collected in May"]}).to_excel(book, sheet_name="Notes")
        survey(1).to_excel(book, sheet_name="Wave 1", index=False, startrow=2, startcol=1)
        survey(2).to_excel(book, sheet_name="Wave 2", index=False)
    read_dataset(path).save(tmp_path / "saved")
    codebook = Dataset.load(tmp_path / "saved").codebook
    assert codebook.source.sheets == ["Notes", "Wave 1", "Wave 2"]
    assert codebook.source.reading == Reading(sheet="Wave 1", skip=0, header=1)
    assert "Read the sheet 'Wave 1', and not 'Notes' and 'Wave 2'." in codebook.notes
    assert read_dataset(path, reading=Reading(sheet="wave 2")).codebook.n_rows == len(survey(2))
    with pytest.raises(InputError, match=r"no sheet 'Wave 3'\. Choose from 'Notes'"):
        read_dataset(path, reading=Reading(sheet="Wave 3"))


def test_spss_labels_and_declared_missing_values(tmp_path):
    frame = pd.DataFrame(
        {
            "q": [1, 2, 3, 4, 5, 6, 7, np.nan] * 5,
            "age": [*range(53, 91), 53, 99],
            "score": [*np.arange(1.001, 39), 3, 0],
            "sex": ["f", "m", "m", "x"] * 10,
            "id": np.arange(40.0) + 114_000_000_001,
        }
    )
    pyreadstat.write_sav(
        frame,
        path := tmp_path / "s.sav",
        column_labels={"q": "How often?"},
        variable_value_labels={
            "q": {1: "1. Always", 5: "Never", 6: "No car"},
            "age": {90: "90 or older", 99: "Refused"},
            "sex": {"f": "Female", "m": "Male"},
        },
        missing_ranges={"q": [{"lo": 6, "hi": 7}], "score": [0], "sex": ["x"]},
    )
    dataset = read_dataset(path)
    q, age, score, sex, _ = dataset.codebook.columns
    assert dataset.cells("id")[0] == "114000000001"
    assert labels(q) == ["1 = Always", "2", "3", "4", "5 = Never"]
    assert [c.label for c in q.missing_codes] == ["6 = No car (missing)", "7 (missing)"]
    assert (age.kind, age.n_missing, score.kind, score.n_missing) == ("continuous", 1) * 2
    assert labels(sex) == ["f = Female", "m = Male"]
    [item] = choose_items(dataset.codebook, Selection(items=["q"], treat="ordinal"))
    assert (item.label, item.scores) == ("How often?", [1, 2, 3, 4, 5])


def test_statas_extended_missing_values(tmp_path):
    pyreadstat.write_dta(
        pd.DataFrame({"q": [1, 2, "d", np.nan, 2], "s": ["d", "e", "d", "e", "d"]}),
        path := tmp_path / "s.dta",
        variable_value_labels={"q": {1: "No", 2: "Yes", "d": "Asleep"}},
        missing_user_values={"q": ["d"]},
    )
    q, s = read_dataset(path).codebook.columns
    assert (labels(q), q.n_missing, labels(s)) == (["1 = No", "2 = Yes"], 2, ["d", "e"])
    assert q.missing_codes[0].label == ".d = Asleep (missing)"


def test_parquet_keeps_order_long_ids_and_single_precision(tmp_path):
    frame = pd.DataFrame(
        {
            "id": pd.array([2**60 + 1, None, 2**60 + 3], "Int64"),
            "q": pd.Categorical(["oft", "nie", "oft"], ["nie", "selten", "oft"], ordered=True),
            "x": np.array([0.1, 0.2, 0.1], "float32"),
        }
    )
    dataset = read_dataset(written(tmp_path, "parquet", frame))
    assert dataset.cells("id")[0] == str(2**60 + 1)
    assert list(map(labels, dataset.codebook.columns[1:])) == [
        ["nie", "selten", "oft"],
        ["0.1", "0.2"],
    ]


@pytest.mark.parametrize("names", [["id", "u1", "u2"], ["NAMES ARE id ! who\n u1 - u2;"]])
def test_names_can_be_pasted(read_text, names):
    codebook = read_text("1 1 2\n2 2 *\n3 1 1\n", reading=Reading(names=names)).codebook
    assert ([c.name for c in codebook.columns], codebook.notes) == (["id", "u1", "u2"], [])


def test_the_layout_can_be_overridden(read_text):
    content = "2020;2021\n" + "1;2\n2;1\n" * 3
    assert read_text(content, reading=Reading(header=0)).codebook.n_rows == 7
    assert read_text(content, reading=Reading(header=1)).cells("2021")[0] == "2"
    assert read_text("7;7\n" + content, reading=Reading(skip=1, header=1)).codebook.n_rows == 6
    assert read_text("a\n1,5\n2,5\n", reading=Reading(delimiter=";")).cells("a")[0] == "1,5"
    russian = read_text("Сон,b\n1,2\n2,1\n", "cp1251", Reading(encoding="windows-1251"))
    assert russian.codebook.columns[0].name == "Сон"


@pytest.mark.parametrize(
    ("reading", "message"),
    [
        (Reading(names=["a b c"]), "2 columns, but 'names' lists 3 names"),
        (Reading(sheet="x"), "plain text, which has no use for 'sheet'"),
        (Reading(skip=9), "no rows of answers"),
        (Reading(header=3), "no rows of answers"),
        (Reading(keep=["c"]), "no column 'c' to keep"),
    ],
)
def test_overrides_that_do_not_fit(read_text, reading, message):
    with pytest.raises(InputError, match=message):
        read_text("a,b\n1,2\n2,1\n", reading=reading)


QUALTRICS = [
    ["StartDate", "IPAddress", "RecipientLastName", "LocationLatitude", "Q1", "Q2", "Q3"],
    ["Start Date", "IP Address", "Last Name", "Latitude", "Sleep?", "Mood?", "Contact"],
    *(
        [f"2024-05-0{i} 09:00", f"192.0.2.{i}", "Ng" + "o" * i, f"40.712{i}", *rest]
        for i, rest in enumerate(
            [["Yes", "No", "a@example.org"], ["No", "No", ""], ["No", "Yes", "b@example.org"]], 1
        )
    ),
]


def test_a_qualtrics_workbook_gives_wording_and_no_identifiers(tmp_path):
    path = written(tmp_path, "xlsx", pd.DataFrame(QUALTRICS[1:], columns=QUALTRICS[0]))
    dataset = read_dataset(path)
    assert dataset.table.schema.names == ["StartDate", "Q1", "Q2"]
    assert [item.label for item in choose_items(dataset.codebook, Selection())] == [
        "Sleep?",
        "Mood?",
    ]
    assert [found.holds for found in dataset.codebook.source.identifiers] == [
        *("IP addresses", "names", "coordinates", "e-mail addresses")
    ]
    assert "example.org" not in dataset.codebook.model_dump_json()
    with pytest.raises(InputError, match=r"'Q3' was left out.*'keep'"):
        dataset.cells("Q3")
    assert read_dataset(path, reading=Reading(keep=["Q3"])).cells("Q3")[0] == "a@example.org"


def test_items_with_the_names_of_identifiers_stay(read_text):
    rows = "".join(f"{i % 5},{'Yes' if i % 2 else 'No'},{300 + i}.125\n" for i in range(30))
    assert read_text("phone,email,lat\n" + rows).codebook.source.identifiers == []


@pytest.mark.parametrize(
    ("header", "ticks", "done"),
    [
        ("record_id,redcap_event_name,use___1,use___2,use___3,use_complete", "01", "02"),
        (
            "Record ID,Event Name,Use (choice=A),Use (choice=B),Use (choice=C),Complete?",
            ["Unchecked", "Checked"],
            ["Incomplete", "Complete"],
        ),
    ],
)
def test_redcap_exports(read_text, header, ticks, done):
    rows = [
        [str(i), f"visit_{i % 2}_arm_1", *(ticks[i >> b & 1] for b in range(3)), done[i % 3 > 0]]
        for i in range(24)
    ]
    dataset = read_text("\n".join([header, *map(",".join, rows)]))
    items = choose_items(dataset.codebook, Selection())
    assert [item.name for item in items] == header.split(",")[2:5]
    assert items[0].categories == list(ticks)


@pytest.mark.parametrize("suffix", BINARY)
def test_a_file_cut_short_is_refused(tmp_path, suffix):
    path = written(tmp_path, suffix, survey())
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(InputError, match=f"'survey.{suffix}' cannot be read"):
        read_dataset(path)


@pytest.mark.parametrize("suffix", BINARY)
def test_a_scrambled_file_is_read_or_refused(tmp_path, suffix):
    path, rng = written(tmp_path, suffix, survey()), random.Random(1)
    content = bytearray(path.read_bytes())
    for _ in range(20):
        content[rng.randrange(32, len(content))] = rng.randrange(256)
    path.write_bytes(content)
    try:
        dataset = read_dataset(path)
    except InputError:
        return
    assert dataset.codebook.n_rows


@pytest.mark.parametrize("suffix", BINARY)
def test_a_mislabelled_file_is_refused(tmp_path, suffix):
    (path := tmp_path / f"survey.{suffix}").write_text("a,b\n1,2\n")
    with pytest.raises(InputError, match=r"starts like plain text.*\.csv"):
        read_dataset(path)


def test_a_zip_archive_is_no_workbook(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "export.zip", "w") as archive:
        archive.writestr("survey.csv", "a,b\n1,2\n")
    with pytest.raises(InputError, match=r"zip archive.*Unpack it"):
        read_dataset(path)


def test_a_sas_file_gives_wording_and_says_that_it_has_no_value_labels(tmp_path):
    pyreadstat.write_sas7bdat(
        pd.DataFrame({"q": [1, 2, np.nan, 2]}),
        path := tmp_path / "s.sas7bdat",
        column_labels={"q": "How often?"},
    )
    codebook = read_dataset(path).codebook
    [q] = codebook.columns
    assert (q.label, labels(q), q.n_missing) == ("How often?", ["1", "2"], 1)
    assert "holds no value labels" in codebook.notes[0]


@pytest.mark.parametrize("form", ["frame", "parquet"])
def test_an_unordered_categorical_keeps_its_order_but_gets_no_scores(tmp_path, form):
    frame = pd.DataFrame(
        {
            "way": pd.Categorical(["bus", "walk", "car"] * 4, ["walk", "bus", "car"]),
            "mood": pd.Categorical(["Never", "Always", "Often"] * 4),
        }
    )
    dataset = read_dataset(frame if form == "frame" else written(tmp_path, form, frame))
    items = collect_responses(dataset, Selection(items=["way", "mood"])).items
    assert [item.categories for item in items] == [
        ["walk", "bus", "car"],
        ["Never", "Often", "Always"],
    ]
    with pytest.raises(InputError, match="'order'"):
        choose_items(dataset.codebook, Selection(items=["way"], treat="ordinal"))


@pytest.mark.parametrize("delimiter", ",;\t|")
def test_line_breaks_in_cells_are_told_from_a_stray_quote(read_text, delimiter):
    rows = "a,b\n" + '1,"x"\n2,"x ""y""\r\nz"\n' * 200
    rows = rows.replace(",", delimiter)
    assert read_text(rows).cells("b").tolist() == ["x", 'x "y"\r\nz'] * 200
    with pytest.raises(InputError, match="line 602: a quotation mark"):
        read_text(rows + '1,"x\n2,y\n1,"x"\n'.replace(",", delimiter))


def test_a_sheet_that_the_library_would_cut_short_is_refused(tmp_path):
    small, path = written(tmp_path, "ods", pd.DataFrame({"q": [1]})), tmp_path / "wide.ods"
    row = (
        b'<table:table-row><table:table-cell table:number-columns-repeated="17000" '
        b'office:value-type="float" office:value="1"/></table:table-row></table:table>'
    )
    with zipfile.ZipFile(small) as old, zipfile.ZipFile(path, "w") as new:
        for part in old.namelist():
            new.writestr(part, old.read(part).replace(b"</table:table>", row))
    with pytest.raises(InputError, match="reaches the limit"):
        read_dataset(path)


def test_a_workbook_of_too_many_cells_is_refused_before_they_are_laid_out(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "q")
        sheet.write("XFD1048576", "stray")
    with pytest.raises(InputError, match="Cell limit exceeded"):
        read_dataset(path)


@pytest.mark.parametrize("limit", ["MAX_UNPACKED_BYTES", "MAX_COLUMNS"])
@pytest.mark.parametrize(("suffix", "read"), [("xlsx", read_workbook), ("parquet", read_parquet)])
def test_limits_of_packed_files(tmp_path, monkeypatch, suffix, read, limit):
    monkeypatch.setattr(limits, limit, 4)
    with pytest.raises(InputError, match="limit"):
        read(written(tmp_path, suffix, survey()), "'x'", Reading())


@pytest.mark.parametrize(
    ("piece", "times"), [("1\n", limits.MAX_ROWS + 1000), ("1,", limits.MAX_COLUMNS + 1)]
)
def test_too_much_text_is_refused_before_it_is_loaded(read_text, monkeypatch, piece, times):
    monkeypatch.delattr(delimited, "_scan")
    with pytest.raises(InputError, match="limit"):
        read_text(piece * times)


def test_a_labelled_code_beside_the_scale_is_a_question_that_its_number_answers():
    dataset = read_dataset(pd.DataFrame({"q": ["1 = Low", "2 = Fair", "3 = High", "9 = Lost"] * 3}))
    with pytest.raises(InputError, match="'9 = Lost', unlike the other answers"):
        choose_items(dataset.codebook, Selection())
    assert collect_responses(dataset, Selection(missing=["9"])).counts.sum() == 9


def test_a_platforms_own_columns_are_no_items():
    names = ["Q2_1", "Q2_2", "Q2_3", "Q2_DO_1", "Q2_DO_2", "FL_5_DO_Trust", "SC0", "startlanguage"]
    frame = pd.DataFrame(np.random.default_rng(0).integers(1, 4, (50, 8)), columns=names)
    items = choose_items(read_dataset(frame).codebook, Selection())
    assert [item.name for item in items] == names[:3]


def test_labels_with_underscores_for_spaces_are_put_in_order():
    scale = ["strongly_disagree", "disagree", "agree", "strongly_agree"]
    [column] = read_dataset(pd.DataFrame({"q": scale * 5})).codebook.columns
    assert (labels(column), column.ordered) == (scale, True)


def test_previews_are_pointed_out(read_text):
    notes = read_text("Status,q\n" + "IP Address,1\n" * 4 + "Survey Preview,2\n").codebook.notes
    assert notes[0].startswith("Column 'Status' marks 1 row as a preview")
