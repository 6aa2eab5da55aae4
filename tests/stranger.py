"""Uses model repos as someone would who has none of this project. Prints what it got, as JSON.

Arguments: a text, then the repos. With WITHOUT_SPACY set, spaCy is missing too.
"""

import json
import os
import sys
from types import SimpleNamespace

MISSING = ["deepmet", "peft", "datasets", "evaluate"]
MISSING += [f"{part}_deepmet" for part in ("configuration", "modeling", "processing", "pipeline")]
MISSING += ["spacy"] if os.environ.get("WITHOUT_SPACY") else []
sys.modules.update(dict.fromkeys(MISSING))
# Where the project is installed, spaCy still finds its entry point.
sys.modules["deepmet.spacy_component"] = SimpleNamespace(MetaphorComponent=None)

from transformers import AutoConfig, AutoModel, AutoTokenizer, pipeline  # noqa: E402

text, *repos = sys.argv[1:]
found = []
for repo in repos:
    model = AutoModel.from_pretrained(repo, trust_remote_code=True)
    tokenizer = AutoTokenizer.from_pretrained(repo, trust_remote_code=True)
    logits = model(**tokenizer(text, return_tensors="pt")).logits
    found.append(
        {
            "class": type(model).__name__,
            "alpha": AutoConfig.from_pretrained(repo, trust_remote_code=True).alpha,
            "tokens": logits.softmax(-1)[0, :, 1].tolist(),
        }
    )
    if "spacy" not in MISSING:
        detect = pipeline("metaphor-detection", model=repo, trust_remote_code=True)
        found[-1]["words"] = [word["score"] for word in detect(text, ignore_labels=[])]
print(json.dumps(found))
