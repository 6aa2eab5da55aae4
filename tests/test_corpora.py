"""The corpus readers, on small model-labelled samples."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import preprocess
from deepmet import DeepMetError
from deepmet.corpora.passages import assign_folds, targets, to_passages
from deepmet.corpora.store import Corpus
from deepmet.inputs.detokenize import detokenize

VUA = {
    "vuamc_corpus_train.csv": """txt_id,sentence_id,sentence_txt
a-1,1,"Prices M_climbed , did n't they ?"
a-1,2,
a-1,2a,It 's commonM_sense .
b1g-fragment02,738,Maps M_speak .
b1g-fragment02,800,Nobody checked
""",
    "all_pos_tokens_train_gold_labels.csv": "a-1_1_1,0\na-1_1_2,1\nb1g-fragment02_800_2,0\n",
    "verb_tokens_train_gold_labels.csv": "a-1_1_2,1\n",
    "genres.csv": "txt_id,genre\na-1,news\n",
}
XML = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><group>
<text xml:id="x-fragment01"><body><p><s n="1"><w type="NN1">Time </w>
<w type="VVD"><seg function="mrw" type="met">flew</seg> </w>
<hi><w type="PRP"><seg function="mFlag">like </seg></w></hi>
<w type="PRP"><seg function="mrw" subtype="WIDLII">up</seg> to </w><c>.</c></s></p></body></text>
<text xml:id="a1j-fragment33"><s n="4"><w type="AJ0">wind-<seg function="mrw">bitten</seg></w></s>
</text></group></text></TEI>"""
TABLE = 'sentence,word,label\n"Time flew, café closed.",flew,1\n"Time flew, café closed.",Time,0\n'


@pytest.fixture
def build(tmp_path, tagger):
    def build(form, files, *flags):
        (tmp_path / "in").mkdir(exist_ok=True)
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            (tmp_path / "in" / name).write_bytes(data)
        source = tmp_path / "in" / ("" if form in ("vua", "toefl", "marked") else name)
        paths = ["--input", str(source), "--output_dir", str(tmp_path / "out")]
        preprocess.main(["--format", form, "--spacy_model", tagger, *paths, *flags])
        return Corpus.load(tmp_path / "out")

    return build


def rows(corpus, *columns, split="train"):
    return list(corpus.triples(split)[list(columns)].itertuples(index=False, name=None))


def test_vua(build):
    corpus = build("vua", VUA)
    assert rows(corpus, "id", "query", "label", "track") == [
        ("a-1_1_1", "Prices", 0, "all_pos"),
        ("a-1_1_2", "climbed", 1, "verb"),
        ("a-1_1_4", "did", 0, "none"),
        ("a-1_1_5", "n't", 0, "none"),
        ("a-1_1_6", "they", 0, "none"),
        ("a-1_2a_1", "It", 0, "none"),
        ("a-1_2a_2", "'s", 0, "none"),
        ("a-1_2a_3", "commonsense", 0, "none"),
        ("b1g-fragment02_738_1", "Maps", 0, "none"),
        ("b1g-fragment02_738_2", "speak", 1, "none"),
        ("b1g-fragment02_800_1", "Nobody", -1, "none"),
        ("b1g-fragment02_800_2", "checked", -1, "all_pos"),
    ]
    second = rows(corpus, "sentence", "clause", "pos", "fgpos", "genre")[1]
    assert second == ("Prices climbed, didn't they?", "Prices climbed", "VERB", "VBD", "news")


def test_content_words_only_keeps_the_official_targets(build):
    corpus = build("vua", VUA, "--content_words_only")
    assert rows(corpus, "query") == [("Prices",), ("climbed",), ("checked",)]


def test_content_words_only_goes_by_pos_elsewhere(build):
    corpus = build("marked", {"a.txt": "The rent M_climbed."}, "--content_words_only")
    assert rows(corpus, "query", "track") == [("rent", "all_pos"), ("climbed", "verb")]


def test_vuamc_xml(build):
    corpus = build("vuamc", {"VUAMC.xml": XML})
    assert rows(corpus, "query", "label", "track") == [
        ("Time", 0, "all_pos"),
        ("flew", 1, "verb"),
        ("like", 0, "none"),
        ("up", 1, "none"),
        ("to", 0, "none"),
    ]
    assert rows(corpus, "query", "label", split="test") == [("wind-bitten", 1)]


def test_toefl(build):
    files = {
        "77.txt": "I agree .\n\nIdeas M_grow .",
        "all_pos.csv": "77_3_1,0",
        "verb.csv": "77_3_2,1",
    }
    found = rows(build("toefl", files), "id", "label", "track")
    assert found[2:] == [("77_3_1", 0, "all_pos"), ("77_3_2", 1, "verb")]


def test_toefl_without_marks_or_labels_is_unlabelled(build):
    files = {"77.txt": "Ideas grow .", "all_pos.csv": "77_1_1\n", "verb.csv": "77_1_2\n"}
    assert rows(build("toefl", files), "label", "track") == [(-1, "all_pos"), (-1, "verb")]


def test_only_the_verb_of_a_verb_set_is_labelled_and_duplicates_share_a_block(build):
    lines = [" He -LRB- Tom -RRB- flew .,4,1", "he Tom flew,2,0", "Birds flew,1,0"]
    corpus = build("trofi", {"t.csv": "\n".join(["sentence,verb_idx,label", *lines])})
    assert rows(corpus, "query", "label")[:3] == [("He", -1), ("Tom", -1), ("flew", 1)]
    verbs = targets(corpus.triples("train"))
    assert verbs["sentence"].iloc[0] == "He (Tom) flew."
    assert verbs["block"].iloc[0] == verbs["block"].iloc[1] != verbs["block"].iloc[2]
    assert len(to_passages(corpus.triples("train"))) == 3


def test_marked_text(build, capsys):
    files = {"a.txt": 'ROOM_1 M_"froze", half-M_baked.', "b.txt": "Not yet read.", "c.png": b"\x89"}
    found = rows(build("marked", files), "query", "label")
    assert found[:4] == [("ROOM_1", 0), ("froze", 1), ("half-baked", 1), ("Not", -1)]
    assert "c.png" in capsys.readouterr().err


@pytest.mark.parametrize(
    "content",
    [
        "Time O\nflew B-MET\n. O\n\n#tag 0\nhere _\n",
        "# text = Time flew.\r\nTime\tNN\t0\r\nflew\tVB\tyes\r\n\r\n#tag\tX\tno\r\nhere\tX\t\r\n",
        "1\tTime\t0\n2-3\tflew.\t_\n2\tflew\t1\n3\t.\t0\n\n1\t#tag\t0\n2\there\t_\n",
    ],
)
def test_conll(build, content):
    found = rows(build("conll", {"a.conll": content}), "query", "label")
    assert found == [("Time", 0), ("flew", 1), ("#tag", 0), ("here", -1)]


def test_conll_documents_are_kept_apart(build):
    corpus = build("conll", {"a.conll": "-DOCSTART- O\n\nGo 1\n\nNow 0\n-DOCSTART- O\nStop 0\n"})
    assert list(map(len, to_passages(corpus.triples("train")))) == [2, 1]


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.encode("utf-8-sig"),
        TABLE.encode("utf-16"),
        TABLE.replace("\n", "\r\n").encode("cp1252"),
        "My study\n\n" + TABLE.replace("sentence,word", "Sentence, WORD ") + ",,\n",
        "sentence;word;label\nTime flew, café closed.;flew;1,0\nTime flew, café closed.;time;no\n",
        "label\tword\tsentence\nTRUE\tflew\tTime flew, café closed.\n"
        "0.0\tTime\tTime flew, café closed.",
    ],
)
def test_a_table_however_it_was_saved(build, content):
    found = rows(build("table", {"t.csv": content}), "query", "label")
    assert found == [("Time", 0), ("flew", 1), ("café", -1), ("closed", -1)]


def test_quotes_in_a_tab_separated_table_swallow_no_row(build):
    content = 'sentence\tword\tlabel\n"Time flew\tflew\t1\nBirds flew"\tflew\t0\n'
    assert targets(build("table", {"t.tsv": content}).triples("train"))["label"].tolist() == [1, 0]


def test_a_table_takes_phrases_and_occurrences(build):
    content = "sentence,word,label,occurrence\nGive up or give up,give up,1,2\n"
    found = rows(build("table", {"t.csv": content}), "query", "label")
    assert found == [("Give", -1), ("up", -1), ("or", -1), ("give up", 1)]


@pytest.mark.parametrize(
    ("form", "files", "message"),
    [
        ("table", {"t.csv": "sentence,word,label\nA b,b,1\nA b,c,1"}, "line 3: .* hold 'c'"),
        ("table", {"t.csv": "sentence,word,label\nb b,b,1"}, "line 2: .* 2 times"),
        ("table", {"t.csv": "sentence,word,label\nA b,b,maybe"}, "line 2: the label 'maybe'"),
        ("table", {"t.csv": "sentence,word,label\nA b,b,1\nA b,b,0"}, "line 3: an earlier row"),
        ("table", {"t.csv": "sentence,word,label\nA, b,b,1"}, "line 2: 4 cells"),
        ("table", {"t.csv": 'sentence,word,label\n"A b,b,1\nC,C,0'}, "line 2: a quotation mark"),
        ("table", {"t.csv": "text,word\nA,A"}, "no header"),
        ("mohx", {"t.csv": "sentence,verb_idx,label\nA b,2,1"}, "line 2: verb_idx 2"),
        ("mohx", {"t.csv": "sentence,verb_idx,label\nA b,-1,1"}, "line 2: verb_idx is '-1'"),
        ("conll", {"t.conll": "A 0\nb\n"}, "line 2: 1 columns"),
        ("marked", {"t.txt": "A M_b\nM_ c"}, "line 2: an M_ mark"),
        ("marked", {"t.txt": ""}, "no words"),
        ("vuamc", {"t.xml": "<TEI><text>"}, "line 1"),
        ("vuamc", {"t.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}, "entities"),
        ("vua", VUA | {"verb_tokens_train_gold_labels.csv": "a-1_9_2,1"}, "line 1: .* a-1_9_2"),
        ("vua", VUA | {"verb_tokens_train_gold_labels.csv": "a-1_1_2,0"}, "contradicts"),
    ],
)
def test_a_fault_is_named_with_its_place_and_nothing_is_written(
    build, tmp_path, form, files, message
):
    with pytest.raises(DeepMetError, match=message):
        build(form, files)
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_a_corpus_is_never_overwritten(build):
    build("table", {"t.csv": TABLE})
    with pytest.raises(DeepMetError, match="already exists"):
        build("table", {"t.csv": TABLE})


def test_a_missing_spacy_model_says_how_to_get_it(build):
    with pytest.raises(OSError, match="python -m spacy download no_such_model"):
        build("table", {"t.csv": TABLE}, "--spacy_model", "no_such_model")


@given(
    st.lists(st.sampled_from(["a", "cats", ",", "'s", '"', "'", "(", ")", "‘", "’", "n't", "$"]))
)
def test_detokenised_spans_slice_to_their_tokens(tokens):
    text, spans = detokenize(tokens)
    assert [text[start:end] for start, end in spans] == tokens


def test_folds_are_whole_blocks_and_a_held_out_block_breaks_the_context(corpus):
    triples = Corpus.load(corpus).triples("train")
    folds = assign_folds(triples, 3, seed=1)
    assert folds.equals(assign_folds(triples, 3, seed=1))
    assert (folds.groupby(triples["block"]).nunique() == 1).all()
    assert triples.groupby(folds)["block"].nunique().tolist() == [3, 3, 3]
    without_middle = triples[triples["block"] != "economy/1"]
    assert list(map(len, to_passages(without_middle))) == [5, 5, 15, 15]
