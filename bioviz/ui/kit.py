"""The lesson kit. A page declares its lesson with these names, and the kit does the rest."""

from bioviz.core.errors import Doubt
from bioviz.core.words import Caution
from bioviz.ui.controls import Choice, Multi, Number, Slider, Stops, Text, Toggle
from bioviz.ui.lesson import (
    CLASSROOM,
    FAILURE,
    REAL,
    SIMULATED,
    Action,
    Code,
    Example,
    Lesson,
    Practice,
    Question,
    Tab,
    Try,
)
from bioviz.ui.settings import Settings, stage
from bioviz.ui.sources import Builtin, Data, Upload, content_of

__all__ = [
    "CLASSROOM", "FAILURE", "REAL", "SIMULATED", "Action", "Builtin", "Caution", "Choice", "Code", "Data", "Doubt",
    "Example", "Lesson", "Multi", "Number", "Practice", "Question", "Settings", "Slider", "Stops", "Tab",
    "Text", "Toggle", "Try", "Upload", "content_of", "stage",
]  # fmt: skip
