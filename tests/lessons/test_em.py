import pytest

from bioviz.ui import code_tab
from bioviz.ui.catalog import load
from bioviz.ui.kit import Upload
from bioviz.ui.lesson import holds
from bioviz.ui.view import View
from bioviz.views.kit.chart import altair_chart


def view(**changes):
    return View("em", load("em").values(**changes))


def test_the_first_step_is_worked_in_fractions_with_the_length_cancelling():
    figure = view().figure
    z = figure.explain("z:0:0", 0)
    assert z.lines()[-1] == "z(r1, A) = (1/2 ÷ 10) ÷ (1/2 ÷ 10 + 1/2 ÷ 20) = 2/3"
    assert "ℓ and 2ℓ, ℓ cancels" in z.note
    assert set(z.inputs) == {f"given:{row}:{isoform}" for row in (0, 1) for isoform in (0, 1)}
    assert figure.explain("m:1:0", 0).lines()[-1] == "Read share of A = 5/3 ÷ 3 = 5/9"
    assert "share of reads, as in RSEM" in figure.notes[0]


def test_theta_as_molecules_changes_the_first_step():
    figure = view(theta="molecule_share").figure
    assert figure.explain("z:0:0", 0).lines()[-1] == "z(r1, A) = 1/2 ÷ (1/2 + 1/2) = 1/2"
    assert figure.explain("m:2:0", 0).lines()[-1].endswith("= 2/3")


def test_twins_and_stray_reads_are_said():
    assert "only their sum is identifiable" in " ".join(view(example="twins").notes())
    assert "left out: 1" in " ".join(view(compatibility="read A B\nr1 1 1\nr2 0 0").notes())


def test_hox_equals_kallisto_where_kallisto_stops():
    shown = view(example="hox", tab="kallisto", iterations=53)
    table = shown.sheet("EM against kallisto").table(shown.frame)
    assert len(table) == 14
    assert (table["reads"] - table["kallisto"]).abs().max() < 0.01


ODD = 'read,"exon 2, skipped",α/β,007\nr1,1,1,1\nr2,1,0,0\nr3,0,1,1\nr4,0,0,1'
ISOFORMS = {
    "typed": {"lengths": 'isoform,length,start\n007,30,1/6\n"exon 2, skipped",10,1/2\nα/β,20,1/3'},
    "uploaded, with decimal commas and a column left out": {
        "lengths": Upload(
            "isoforms.csv",
            "isoform;gene;length;start\nexon 2, skipped;g;10,5;3\nα/β;g;20;2\n007;h;30;1,0".encode(),
        ),
        "lengths_decimal": "comma",
        "lengths_skip": ("gene",),
    },
    "transposed": {
        "lengths": "isoform\texon 2, skipped\tα/β\t007\nlength\t10\t20\t30\nstart\t3\t2\t1",
        "lengths_transpose": True,
    },
}


@pytest.mark.parametrize("entered", ISOFORMS.values(), ids=ISOFORMS)
def test_equal_lengths_keep_the_users_isoforms_and_starts(entered):
    before, after = (view(compatibility=ODD, **entered, equal_lengths=equal) for equal in (False, True))
    given, equal = (shown.sheet("Given").table(0) for shown in (before, after))
    assert equal.columns.tolist() == given.columns.tolist() == ["exon 2, skipped", "α/β", "007"]
    assert equal.loc["θ"].tolist() == pytest.approx([1 / 2, 1 / 3, 1 / 6])
    assert (given.loc["l"].nunique(), equal.loc["l"].nunique()) == (3, 1)
    # With one length, a read that fits all is split as θ is.
    assert after.sheet("E step").table(0).loc["r1"].tolist() == pytest.approx([1 / 2, 1 / 3, 1 / 6])
    assert "in place of its own" in " ".join(after.notes())


@pytest.mark.parametrize("example", load("em").every_example)
def test_equal_lengths_are_offered_where_they_change_something(example):
    plain, equal = view(example=example, tab="steps"), view(example=example, tab="steps", equal_lengths=True)
    is_offered = holds(plain.lesson.by_key["equal_lengths"].when, plain.settings)
    assert is_offered == (plain.figure.summary != equal.figure.summary) == (example not in ("equal", "twins"))
    notebook = {}
    exec(code_tab.snippet(equal), notebook)
    assert notebook["result"].read_share == pytest.approx(notebook["result"].molecule_share)
    assert notebook["chart"].datasets == altair_chart(equal.figure, equal.frame).datasets
