"""The practice page of a lesson: one question at a time, then its worked step."""

import secrets
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from bioviz.core.errors import InputError
from bioviz.ui import component, widgets, worksheets
from bioviz.ui.lesson import LAST_VARIANT
from bioviz.ui.markup import literal
from bioviz.ui.problems import Problem, is_right
from bioviz.ui.state import LessonState
from bioviz.ui.view import View
from bioviz.views.kit import Explanation
from bioviz.views.kit.payload import pack


@dataclass
class Attempt:
    """How far the student is with one problem."""

    index: int = 0
    is_open: bool = True  # the question at `index` is still to be answered
    verdict: str = ""
    missed: set[int] = field(default_factory=set)

    def check(self, given: str, answer: Explanation) -> None:
        try:
            self.is_open = not is_right(given, answer)
        except InputError as error:
            self.verdict = str(error)
            return
        self.verdict = "Not yet. Try again, or ask for the answer." if self.is_open else "Right."
        self.missed |= {self.index} if self.is_open else set()

    def give_up(self) -> None:
        self.is_open, self.verdict = False, ""
        self.missed.add(self.index)

    def go_on(self) -> None:
        self.index, self.is_open, self.verdict = self.index + 1, True, ""


def fresh_number() -> int:
    return 1 + secrets.randbelow(9999)


def show(state: LessonState, view: View) -> None:
    problem = Problem(state.stem, view.values["practice"])
    attempt = st.session_state.setdefault("attempts", {}).setdefault(problem, Attempt())
    _sidebar(state, view)
    component.mount({"link": view.link()[0], "still": True, **_figure(problem, attempt)}, "figure")
    question, given = st.columns(2, gap="medium")
    given.code(problem.statement, language=None, wrap_lines=True)
    with question.container(border=True):
        _question(state, problem, attempt)


def _figure(problem: Problem, attempt: Attempt) -> dict[str, Any]:
    data = {"frame": 0, "selection": "", "spotlight": problem.questions[attempt.index].key}
    if attempt.is_open:
        return data | {"figure": pack(problem.asking(attempt.index))}
    return data | {
        "figure": pack(problem.showing(attempt.index)),
        "lit": list(problem.answer(attempt.index).inputs),
    }


def _question(state: LessonState, problem: Problem, attempt: Attempt) -> None:
    answer, total = problem.answer(attempt.index), len(problem.questions)
    label = f"Question {attempt.index + 1} of {total}: **{literal(answer.name)}**"
    if attempt.is_open:
        key = f"answer-{problem.stem}-{problem.number}-{attempt.index}"
        with st.form("answer", border=False):
            if isinstance(answer.value, str):
                st.radio(label, answer.options, None, literal, key=key, horizontal=True)
            else:
                st.text_input(label, key=key, placeholder="A fraction or a decimal", autocomplete="off")
            with st.container(horizontal=True):
                st.form_submit_button(
                    "Check",
                    type="primary",
                    on_click=lambda: attempt.check(st.session_state[key] or "", answer),
                )
                st.form_submit_button("Show me", on_click=attempt.give_up)
        if attempt.verdict:
            st.warning(attempt.verdict)
        return
    st.markdown(f"{label} :green[**{attempt.verdict}**]" if attempt.verdict else label)
    st.text("\n".join(answer.lines()))
    if answer.note:
        st.caption(literal(answer.note))
    if attempt.index + 1 < total:
        st.button("Next question", type="primary", on_click=attempt.go_on)
    else:
        st.success(f"Done: {total - len(attempt.missed)} of {total} right at the first try.")
        st.button(
            "Another problem", type="primary", on_click=state.revise, args=({"practice": fresh_number()},)
        )


def _sidebar(state: LessonState, view: View) -> None:
    with st.sidebar:
        widgets.draw(view.lesson.by_key["practice"], state, view.settings)
        st.button("New problem", width="stretch", on_click=state.revise, args=({"practice": fresh_number()},))
        st.subheader("Worksheets", anchor=False)
        st.caption("One printable page for each variant. Worksheet 7 is problem number 7.")
        first = st.number_input("First variant", 1, LAST_VARIANT - worksheets.LARGEST_CLASS, 1)
        variants = range(first, first + st.number_input("How many", 1, worksheets.LARGEST_CLASS, 20))
        if st.button("Make worksheets", width="stretch"):
            made = worksheets.worksheets(state.stem, variants), worksheets.answer_key(state.stem, variants)
            st.session_state["worksheets"] = {(state.stem, variants): made}
        made = st.session_state.get("worksheets", {}).get((state.stem, variants), ())
        for label, pages in zip(("Worksheets", "Worked key"), made, strict=False):
            name = f"{state.stem}_{label.split()[-1].lower()}_{variants[0]}-{variants[-1]}.html"
            st.download_button(label, pages, name, "text/html", on_click="ignore", icon=":material/download:")
