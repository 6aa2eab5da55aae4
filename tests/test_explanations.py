import pytest
from helpers import TEXT, cli

from deepmet import Detector


@pytest.mark.parametrize("run", ["passage_run", "query_run"])
@pytest.mark.parametrize("query", ["devoured", "weak point"])
def test_an_explanation_starts_from_the_tagged_score(run, query, request):
    detector = Detector.from_pretrained(request.getfixturevalue(run) / "fold-0")
    found, asked = detector.explain(TEXT * 2, query), detector.pipeline(TEXT * 2, query=query)
    assert [(e.start, e.end) for e in found] == [(a["start"], a["end"]) for a in asked]
    assert [e.score for e in found] == pytest.approx([a["score"] for a in asked], abs=1e-4)
    effects = [abs(influence.effect) for influence in found[0].influences]
    assert effects == sorted(effects, reverse=True)


def test_an_effect_is_the_score_lost_without_the_word(detector, passage_run, capsys):
    text = "House prices climbed fast."
    (found,) = detector.explain(text, "climbed")
    assert {influence.word for influence in found.influences} == {"House", "prices", "fast"}
    for influence in found.influences:
        (without,) = detector.pipeline(text.replace(influence.word, ""), query="climbed")
        assert influence.effect == pytest.approx(found.score - without["score"], abs=1e-4)
    out = cli(capsys, "explain", text, "climbed", "--model", passage_run / "fold-0", "--limit", 1)[
        1
    ]
    assert f"| {found.influences[0].word} " in out
