from bioviz.ui.catalog import load
from bioviz.ui.view import View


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
