"""A translation must keep what a program fills in."""

import numpy as np
import pytest

from alqa.tasks.catalogue import task_of
from alqa.tasks.translation.predictor import breaks_placeholders
from tests.support import experiment, pairs


@pytest.mark.parametrize(
    "source, translation",
    [
        ("%s has %d rows", "%2$d Zeilen hat %1$s"),
        ("%(name)s and %(count).2f", "%(count).2f und %(name)s"),
        ("%s: %m, at %lu", "%m: %s bei %'lu"),
        ("{0} of {total:,}", "von {total:,}: {0}"),
        ("Hello {{ name }}", "Hallo {{name}}"),
        ("Copy %1 to %2", "Nach %2 kopieren: %1"),
        ("a 20% share, 5 % of it", "ein 20%iger Anteil, 5% davon"),
        ("up by 20%", "%20 yükseldi"),
        ("100%% sure", "sicher"),
        ("[g1]Start[/g1] [x2/]", "[x2/] [g1]Start[/g1]"),
        ('<a href="en">Help</a> for <file>', '<a href="de">Hilfe</a> zu <Datei>'),
    ],
)
def test_kept(source, translation):
    assert not breaks_placeholders(source, translation)


@pytest.mark.parametrize(
    "source, translation",
    [
        ("Open %s", "Öffnen"),
        ("Open %s", "% s öffnen"),
        ("Open", "%s öffnen"),
        ("%s has %d rows", "%d Zeilen hat %s"),
        ("%s and %s", "%s"),
        ("%5d%s", "%5d"),
        ("%.250s", "%250s"),
        ("%<PRIu64> rows", "%PRIu64> Zeilen"),
        ("cannot read %qs", "kann nicht lesen"),
        ("Hello {name}", "Hallo {Name}"),
        ("{0} of {1}", "0 von 1"),
        ("Copy %1 to %2", "%1 kopieren"),
        ("[g1]Start[/g1]", "[g1]Start"),
        ("<b>Start</b>", "b>Start/b>"),
    ],
)
def test_broken(source, translation):
    assert breaks_placeholders(source, translation)


def test_they_are_counted_only_where_the_sources_have_any():
    flaws = task_of(experiment("translation")).predictor.flaws
    values = np.array([["Öffnen"], ["Zu"]], object)
    found = flaws(pairs(("Open %s", ""), ("Close", "")), values)
    assert found["broken_placeholder"].tolist() == [True, False]
    assert flaws(pairs(("Open", ""), ("Close", "")), values) == {}
