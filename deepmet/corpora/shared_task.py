"""VUA and TOEFL as the metaphor shared tasks gave them: `M_` marks, and files of target ids."""

from pathlib import Path

from deepmet.corpora.annotations import (
    ALL_POS,
    NO_TRACK,
    VERB,
    AnnotatedSentence,
    Splits,
    from_tokens,
)
from deepmet.errors import DeepMetError, notify
from deepmet.files import list_files
from deepmet.inputs.labels import METAPHOR, UNLABELLED, parse_label
from deepmet.inputs.tables import read_headerless, read_table
from deepmet.inputs.text import read_text

MARK = "M_"
PARTLY_ANNOTATED = "b1g-fragment02"
ITS_ANNOTATED_SENTENCES = {*map(str, [*range(738, 766), 1012, 1299, 1401, *range(1485, 1585)])}


def was_annotated(sentence: AnnotatedSentence) -> bool:
    """Most of one VUA text was never annotated, and only looks literal."""
    return sentence.document != PARTLY_ANNOTATED or sentence.id in ITS_ANNOTATED_SENTENCES


def read_vua(folder: Path) -> Splits:
    """Read `vuamc_corpus_{train,test}.csv`, their label files and, if present, `genres.csv`."""
    genres = {}
    if (genre_file := folder / "genres.csv").exists():
        genres = {
            row["txt_id"]: row["genre"] for row in read_table(genre_file, ["txt_id", "genre"])
        }
    splits = {}
    for split in ("train", "test"):
        path = folder / f"vuamc_corpus_{split}.csv"
        if not path.exists():
            continue
        sentences: dict[tuple[str, str], AnnotatedSentence] = {}
        for row in read_table(path, ["txt_id", "sentence_id", "sentence_txt"]):
            key = row["txt_id"], row["sentence_id"]
            if not all(key) or key in sentences:
                raise DeepMetError(f"{row.place}: the sentence's id is missing or used twice")
            sentences[key] = _marked_tokens(*key, row["sentence_txt"])
            sentences[key].genre = genres.get(row["txt_id"], "")
        splits[split] = list(sentences.values())
        _set_targets(
            splits[split],
            folder / f"all_pos_tokens_{split}_gold_labels.csv",
            folder / f"verb_tokens_{split}_gold_labels.csv",
        )
        for sentence in splits[split]:
            if not was_annotated(sentence):
                sentence.unlabel()
    if not splits:
        raise DeepMetError(f"{folder} is no folder with vuamc_corpus_train.csv in it")
    return splits


def read_toefl(folder: Path) -> list[AnnotatedSentence]:
    """Read an essay from each .txt file, and the `all_pos*.csv` and `verb*.csv` label files."""
    files = list_files(folder, [".txt", ".csv"])
    sentences = [
        _marked_tokens(essay.stem, str(number), line)
        for essay in files
        if essay.suffix.lower() == ".txt"
        for number, line in enumerate(read_text(essay).splitlines(), 1)
    ]
    all_pos, verb = (
        [f for f in files if f.suffix.lower() == ".csv" and f.name.lower().startswith(track)]
        for track in (ALL_POS, VERB)
    )
    if len(all_pos) == len(verb) == 1:
        _set_targets(sentences, all_pos[0], verb[0])
    elif any(file.suffix.lower() == ".csv" for file in files):
        raise DeepMetError(f"{folder} must hold one all_pos*.csv and one verb*.csv, or no .csv")
    else:
        _unlabel_if_unmarked(sentences, folder)
    return sentences


def _marked_tokens(document: str, sentence_id: str, line: str) -> AnnotatedSentence:
    # A mark inside a token is stripped, and is no label.
    tokens = line.split()
    labels = [int(token.startswith(MARK)) for token in tokens]
    return from_tokens(document, sentence_id, [t.replace(MARK, "") for t in tokens], labels)


def _unlabel_if_unmarked(sentences: list[AnnotatedSentence], place: Path) -> bool:
    """The shared tasks first gave out their test texts without marks."""
    if any(word.label == METAPHOR for sentence in sentences for word in sentence.words):
        return False
    notify(f"The texts for {place} have no {MARK} mark, so they count as unlabelled.")
    for sentence in sentences:
        sentence.unlabel()
    return True


def _set_targets(sentences: list[AnnotatedSentence], all_pos: Path, verb: Path) -> None:
    """Put exactly the words that the label files name on the two tracks."""
    unmarked = _unlabel_if_unmarked(sentences, all_pos)
    words = {sentence.word_id(word): word for sentence in sentences for word in sentence.words}
    for word in words.values():
        word.track = NO_TRACK
    for track, path in ((ALL_POS, all_pos), (VERB, verb)):
        for row in read_headerless(path, ["id", "label"]):
            if row["id"] not in words:
                raise DeepMetError(f"{row.place}: the texts have no word with the id {row['id']}")
            word, label = words[row["id"]], parse_label(row["label"], row.place)
            word.track = track
            if unmarked:
                word.label = max(word.label, label)
            elif label not in (word.label, UNLABELLED):
                raise DeepMetError(f"{row.place}: the label of {row['id']} contradicts the text")
