import bz2
import gzip
import lzma
import zipfile
from datetime import date
from pathlib import Path

import anndata
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import poe_nb as poe

CLEAN = "gene,01005,TCGA-A1-01,Zoë\nNA,1.5,-2.25,1234.5\nnan,,3.0,0.5\nTP53,4.0,5.5,6.0\n"
EXPECTED = pd.DataFrame(
    [[1.5, -2.25, 1234.5], [np.nan, 3, 0.5], [4, 5.5, 6]],
    ["NA", "nan", "TP53"],
    ["01005", "TCGA-A1-01", "Zoë"],
)
TABS = CLEAN.replace(",", "\t")
FORMATS = Path(__file__).parents[3] / "shared" / "formats"


@pytest.fixture
def file(tmp_path):
    def write(content, name="m.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def check(study, expected=EXPECTED):
    pd.testing.assert_frame_equal(study.expression, expected, check_names=False)


def with_column(names, *cells):
    rows = zip(CLEAN.splitlines(), (names, *cells), strict=True)
    return "\n".join(row.replace(",", f",{cell},", 1) for row, cell in rows)


SAVED = {
    "clean": CLEAN,
    "tabs": TABS,
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands": CLEAN.replace("1234.5", '"1,234.5"'),
    "utf-16": TABS.encode("utf-16"),
    "bom": CLEAN.encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r"),
    "title": "My study,,,\nExported:,2024\n\n" + CLEAN,
    "groups": ",tumour,,normal\n" + CLEAN,
    "commented header": "# made by a tool\n#" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,\n\n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "total and note": CLEAN + "Total,1,2,3\nSource: the lab\n",
    "description": with_column("about", '"a, b"', "c", ""),
    "numeric annotations": with_column("Entrez_Gene_Id,Length", "1,20", "2,30", "3,40"),
    "row numbers": "\n".join(
        f"{n},{row}" for n, row in zip(["", 1, 2, 3], CLEAN.splitlines(), strict=True)
    ),
    "write.table": '"01005" "TCGA-A1-01" "Zoë"\n"NA" 1.5 -2.25 1234.5\n"nan" NA 3 .5\n'
    '"TP53" 4 5.5 6',
    **{word: CLEAN.replace(",,", f",{word},") for word in ("NA", "#N/A", "null", "-", " NaN ")},
}


@pytest.mark.parametrize("kind", SAVED)
def test_a_file_as_people_save_it_reads_like_the_clean_one(file, kind):
    check(poe.read(file(SAVED[kind])))


@pytest.mark.parametrize(
    ("content", "message", "settled", "first_row"),
    [
        ("id;a;b\ng;1,234;5\nh;6;7", "`decimal`", {"decimal": ","}, [1.234, 5]),
        ("id;a;b\ng;1,234;5\nh;6;7", "`decimal`", {"decimal": "."}, [1234, 5]),
        ("id;a;b\ng;1.200;5\nh;6;7", "`decimal`", {"decimal": ","}, [1200, 5]),
        ("id,a,b\ng,1,2\nh,low,3", "'h' has 'low'.*`missing`", {"missing": "low"}, [1, 2]),
        ("id,n,kind,a\ng,9,x,1\nh,8,y,2", "`annotations`", {"annotations": "n"}, [1]),
        ("when,1.5,3\ng,1,2\nh,3,4", "`header`", {"header": 1}, [1, 2]),
        ("id,é,b\ng,1,2".encode("cp1252"), "`encoding`", {"encoding": "cp1252"}, [1, 2]),
    ],
)
def test_an_ambiguous_file_names_the_argument_that_settles_it(
    file, content, message, settled, first_row
):
    with pytest.raises(ValueError, match=message):
        poe.read(file(content))
    assert poe.read(file(content), **settled).expression.iloc[0].tolist() == first_row


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no table"),
        ("id,a,b\n", "no rows"),
        (CLEAN + "ESR1,1", "'ESR1,1' has 2 cells"),
        ("id,a,a\ng,1,2", "repeats of a"),
        ("a,b,id\n1,2,g\n3,4,h", "ids first"),
        ('id\tname\ta\ng\t"x\t1\nh\ty"\t2\ni\tz\t3\n', "not closed"),
        ("#1.2\n2\t1\nName\tDescription\ta\ng\tx\t1\n", "declares 2 genes but holds 1"),
        ("!Series_title\tx\n!series_matrix_table_begin\nID_REF\tA\tB\n", "cut short"),
        (
            "!Series_title\tx\n!series_matrix_table_begin\nID_REF\tA\tB\n!series_matrix_table_end",
            "supplementary files",
        ),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(file, content, message):
    with pytest.raises(ValueError, match=f"m.csv: .*{message}"):
        poe.read(file(content))


@pytest.mark.parametrize("name", ["m.csv.gz", "m.xlsx", "m.xls", "m.parquet", "m.h5ad", "m.zip"])
def test_a_damaged_file_is_named(file, name):
    with pytest.raises(ValueError, match=name):
        poe.read(file(gzip.compress(CLEAN.encode())[:30], name))


def test_compressed_files_are_read_up_to_the_limit(file, tmp_path):
    check(poe.read(file(gzip.compress(CLEAN.encode()), "m.csv.gz")))
    with zipfile.ZipFile(tmp_path / "m.zip", "w") as archive:
        archive.writestr("m.csv", CLEAN)
    check(poe.read(tmp_path / "m.zip"))
    check(poe.read(file(bz2.compress(CLEAN.encode()), "m.csv.bz2")))
    check(poe.read(file(lzma.compress(CLEAN.encode()), "M.CSV.XZ")))
    with zipfile.ZipFile(tmp_path / "m.zip", "a") as archive:
        archive.writestr("notes.txt", "")
    with pytest.raises(ValueError, match=r"must hold one file.*notes\.txt"):
        poe.read(tmp_path / "m.zip")
    with pytest.raises(ValueError, match="limit of 1 MB"):
        poe.read(file(gzip.compress(b"0" * 9_000_000), "big.csv.gz"), limit_mb=1)


def test_a_sample_may_start_with_a_thousand_blanks(file):
    rows = "".join(f"g{i},,1\n" for i in range(1500))
    study = poe.read(file(f"id,a,b\n{rows}last,2.5,1\n"))
    assert study.expression["a"].dropna().to_dict() == {"last": 2.5}


@pytest.mark.parametrize(
    ("late", "value"), [("2", 2), ("2.5", 2.5), ("n.d.", np.nan), ("", np.nan)]
)
@pytest.mark.parametrize("usual", [1, 0.25])
def test_a_wide_file_may_change_its_spelling_late(file, usual, late, value):
    table = pd.DataFrame(usual, range(100), range(40)).add_prefix("s").rename("g{}".format)
    study = poe.read(file(table.to_csv() + "," * 40 + "\nlast" + f",{usual}" * 39 + f",{late}\n"))
    expected = np.full((101, 40), float(usual))
    expected[-1, -1] = value
    np.testing.assert_array_equal(study.expression, expected)


def test_repeats_and_dates_are_reported(file):
    study = poe.read(file("Hugo_Symbol,a,b\n1-Mar,1,2\nX,3,4\nX,5,6\n"))
    assert list(study.genes.index) == ["1-Mar", "X", "X#2"]
    assert list(study.genes["symbol"]) == ["1-Mar", "X", "X"]
    assert "1-Mar" in study.about["dates as genes"]


def test_workbooks(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Only a note"])
    sheet = book.create_sheet("values")
    for row in (["A title"], [], ["gene", "01005", 7], [date(2020, 3, 1), 1.5, 2], ["NA", None, 3]):
        sheet.append(row)
    book.save(path := tmp_path / "m.xlsx")
    expected = pd.DataFrame([[1.5, 2.0], [np.nan, 3]], ["2020-03-01", "NA"], ["01005", "7"])
    check(study := poe.read(path), expected)
    assert "2020-03-01" in study.about["dates as genes"]
    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(ValueError, match="`sheet`"):
        poe.read(path)
    check(poe.read(path, sheet="values"), expected)


def test_parquet_and_sparse_anndata(tmp_path):
    EXPECTED.to_parquet(tmp_path / "indexed.parquet")
    EXPECTED.reset_index().to_parquet(tmp_path / "flat.parquet")
    adata = anndata.AnnData(EXPECTED.T)
    adata.X = sparse.csr_matrix(adata.X)
    adata.write_h5ad(tmp_path / "m.h5ad")
    for name in ("indexed.parquet", "flat.parquet", "m.h5ad"):
        check(poe.read(tmp_path / name))
        with pytest.raises(ValueError, match="`limit_mb`"):
            poe.read(tmp_path / name, limit_mb=1e-5)


def test_annotations_are_matched_by_id(file):
    text = "sep=,\nage,sample,code\n30,Zoe\u0308,007\n40,other,1\n50,01005,2\nNA,TCGA-A1-01,3\n"
    samples = poe.read(file(CLEAN), file(text, "s.csv")).samples
    assert samples["code"].tolist() == ["2", "3", "007"]
    np.testing.assert_array_equal(samples["age"], [50, np.nan, 30])
    with pytest.raises(ValueError, match=r"s\.csv: It has no row for 01005\..*1005"):
        poe.read(file(CLEAN), file(text.replace("01005", "1005"), "s.csv"))
    with pytest.raises(ValueError, match="no row for 0, 1"):
        poe.read(file("id,0,1\ng,1,2"), pd.DataFrame({"age": [30, 40]}))


def test_patients_reach_samples_through_their_id(file):
    patients = file("#Patient\tMonths\nPATIENT_ID\tOS\np2\t2\np1\t1\n", "p.txt")
    samples = file("PATIENT_ID\tSAMPLE_ID\np1\tZoë\np2\t01005\np1\tTCGA-A1-01\n", "s.txt")
    assert poe.read(file(CLEAN), [patients, samples]).samples["OS"].tolist() == [2, 1, 1]


def test_samples_in_rows(file):
    turned = file(EXPECTED.T.assign(age=[1, 2, 3]).to_csv())
    assert "`samples_in` to 'rows'" in poe.read(turned).about["layout"]
    check(poe.read(turned, pd.DataFrame({"x": [1, 2, 3]}, EXPECTED.columns)))
    check(study := poe.read(turned, samples_in="rows"))
    assert study.samples["age"].tolist() == [1, 2, 3]


def test_gct_with_classes(file):
    rows = with_column("kind", "a", "b", "c").replace(",", "\t").splitlines()
    gct = file("\n".join(["#1.3", "3\t3\t1\t1", rows[0], "dose\tna\t1\t2\t3", *rows[1:]]), "m.gct")
    check(study := poe.read(gct, file("3 2 1\n# ALL AML\n1 0 1\n", "m.cls")))
    assert study.samples.to_dict("list") == {"dose": [1, 2, 3], "class": ["AML", "ALL", "AML"]}
    with pytest.raises(ValueError, match="2 labels, but the matrix has 3"):
        poe.read(gct, file("2 2 1\n# ALL AML\n1 0\n", "m.cls"))


@pytest.mark.parametrize(
    "text",
    [
        "Description\tAccession\ta\t\tb\n\tx\t\ty\n2\none\tg\t1\tP\t2\tA\ntwo\th\t3\tP\t4\tM\n",
        "YORF\tNAME\tGWEIGHT\ta\tb\nEWEIGHT\t\t\t1\t1\ng\t7\t1\t1\t2\nh\t8\t1\t3\t4\n",
        "GID\tID\tNAME\tGWEIGHT\ta\tb\nAID\t\t\t\tA0\tA1\nG1\tg\tx\t1\t1\t2\nG0\th\ty\t1\t3\t4\n",
        "# Program:featureCounts\nGeneid\tChr\tStart\ta\tb\ng\t1;1\t5;9\t1\t2\nh\t2\t7\t3\t4\n",
    ],
    ids=["res", "pcl", "cdt", "featureCounts"],
)
def test_only_samples_become_samples(file, text):
    check(poe.read(file(text)), pd.DataFrame([[1.0, 2.0], [3, 4]], ["g", "h"], ["a", "b"]))


def test_geo_characteristics_are_sorted_by_their_names(file):
    text = (
        '!Series_title\t"A study"\n!Sample_geo_accession\t"A"\t"B"\n'
        '!Sample_characteristics_ch1\t"age: 5"\t"sex: f"\n'
        '!Sample_characteristics_ch1\t"sex: m"\t"age: 6"\n'
        '!series_matrix_table_begin\n"ID_REF"\t"A"\t"B"\n"g"\t1\t2\n!series_matrix_table_end\n'
    )
    assert poe.read(file(text)).samples.to_dict("list") == {"age": [5, 6], "sex": ["m", "f"]}


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(st.lists(st.floats(-1e9, 1e9), min_size=3, max_size=3), min_size=2, max_size=5),
    st.sampled_from([(",", "."), ("\t", "."), (";", ","), ("\t", ",")]),
)
def test_what_pandas_writes_comes_back_exactly(tmp_path_factory, rows, marks):
    table = pd.DataFrame([[0.5] * 3, *rows], columns=["a b", "007", "c,d"]).rename("g{}".format)
    table.to_csv(path := tmp_path_factory.mktemp("m") / "m.csv", sep=marks[0], decimal=marks[1])
    assert poe.read(path).expression.equals(table)


@pytest.mark.skipif(not FORMATS.is_dir(), reason="../shared/formats is absent")
@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("GSE19161_series_matrix.txt.gz", (658, 61)),
        ("all_aml_train.gct", (500, 38)),
        ("all_aml_train.res", (500, 38)),
        ("test_p100.gct", (96, 96)),
        ("Dunham2002.pcl", (500, 16)),
        ("BRCA_minimal_60x19.cdt", (60, 19)),
        ("cbioportal_brca/data_expression_median.txt", (6, 526)),
        ("featureCounts_merged.out", (198, 6)),
        ("r_write_table_default.txt", (200, 73)),
        ("pbmc68k_reduced_100cells.h5ad", (765, 100)),
    ],
)
def test_published_files(name, shape):
    assert poe.read(FORMATS / name).expression.shape == shape
