import pytest

from docshift.comments.convention.voice import voice_summary
from docshift.comments.formats.convention import Convention


@pytest.mark.parametrize(
    ("imperative", "third_person"),
    [
        ("Copy a file.", "Copies a file."),
        ("Get or set the size.", "Gets or sets the size."),
        ("Parse the file and return its name.", "Parses the file and returns its name."),
        ("Compare the start and end of it.", "Compares the start and end of it."),
        ("Set of known names.", "Set of known names."),
        ("Implement this method to log.", "Implement this method to log."),
        ("toJSON for dates.", "toJSON for dates."),
    ],
)
def test_the_mood_follows_the_repository(imperative, third_person):
    assert voice_summary(imperative, Convention(third_person=True)) == third_person
    assert voice_summary(third_person, Convention(third_person=False)) == imperative
