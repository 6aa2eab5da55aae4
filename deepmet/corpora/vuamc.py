"""The VU Amsterdam Metaphor Corpus in its original TEI form, VUAMC.xml."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from deepmet.corpora.annotations import (
    ALL_POS,
    NO_TRACK,
    VERB,
    AnnotatedSentence,
    Splits,
    from_tokens,
)
from deepmet.corpora.shared_task import was_annotated
from deepmet.errors import DeepMetError
from deepmet.inputs.text import check_size

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
# The test texts of the shared tasks.
TEST_TEXTS = frozenset(
    """
    a1j-fragment33 a1u-fragment04 a31-fragment03 a36-fragment07 a3e-fragment02 a3m-fragment02
    a5e-fragment06 a7t-fragment01 a7w-fragment01 aa3-fragment08 ahc-fragment61 ahd-fragment06
    ahe-fragment03 al2-fragment16 b17-fragment02 bmw-fragment09 ccw-fragment04 clw-fragment01
    cty-fragment03 ecv-fragment05 faj-fragment17 kb7-fragment31 kb7-fragment45 kb7-fragment48
    kbd-fragment21 kbh-fragment04 kbw-fragment09
    """.split()
)


def read_vuamc(path: Path) -> Splits:
    """Read every text. Tracks follow the BNC tags, as the XML has no target ids."""
    check_size(path.stat().st_size, path)
    try:
        root = ElementTree.parse(path).getroot()
    except ParseError as error:
        raise DeepMetError(f"{path} is not well-formed XML: {error}") from error
    except DefusedXmlException as error:
        raise DeepMetError(f"{path} declares XML entities, which are never expanded") from error
    splits: Splits = {}
    for text in root.iterfind(".//{*}text"):
        # An outer <text> only groups the others.
        if XML_ID not in text.attrib or text.find(".//{*}text") is not None:
            continue
        document = text.attrib[XML_ID]
        for element in text.iterfind(".//{*}s"):
            if "n" not in element.attrib:
                raise DeepMetError(f"{path}: a sentence of {document} has no number")
            split = "test" if document in TEST_TEXTS else "train"
            splits.setdefault(split, []).append(_sentence(document, element))
    if not splits:
        raise DeepMetError(f"{path} has no <s> inside a <text> with an xml:id")
    return splits


def _sentence(document: str, element: Element) -> AnnotatedSentence:
    tokens = list(_tokens(element))
    texts, labels, tracks = zip(*tokens, strict=True) if tokens else ((), (), ())
    sentence = from_tokens(document, element.attrib["n"], texts, labels)
    for word in sentence.words:
        word.track = tracks[word.position - 1]
    if not was_annotated(sentence):
        sentence.unlabel()
    return sentence


def _tokens(element: Element) -> Iterator[tuple[str, int, str]]:
    """Each token below an element, with its label and track. One <w> can hold several."""
    for child in element:
        if child.tag.rpartition("}")[2] not in ("w", "c"):
            yield from _tokens(child)
            continue
        letters = list(_letters(child, False))
        tag = child.get("type", "")
        content = ALL_POS if tag.startswith(("N", "AJ", "AV0")) else NO_TRACK
        for token in re.finditer(r"\S+", "".join(letter for letter, _ in letters)):
            label = any(marked for _, marked in letters[token.start() : token.end()])
            yield token[0], int(label), VERB if tag.startswith("VV") else content


def _letters(element: Element, marked: bool) -> Iterator[tuple[str, bool]]:
    """Each character below an element, and whether a <seg function="mrw"> holds it."""
    marked = marked or element.get("function") == "mrw"
    yield from ((letter, marked) for letter in element.text or "")
    for child in element:
        yield from _letters(child, marked)
        yield from ((letter, marked) for letter in child.tail or "")
