"""Train on a corpus of chosen examples, and still be right for running text.

Such a corpus is half metaphor, where running text is mostly literal. A bias in the loss stands
for that difference, so that the model need not learn it, and tagging leaves it out.
"""

from dataclasses import dataclass

import pandas as pd
from scipy.special import expit, logit

from deepmet.corpora.passages import targets
from deepmet.errors import DeepMetError
from deepmet.evaluation.metrics import ALPHAS
from deepmet.inputs.labels import UNLABELLED
from pipeline_deepmet import is_metaphor


@dataclass(frozen=True)
class Balance:
    """The share of verbs that are metaphors, in the chosen examples and in running text."""

    chosen: float
    running: float

    @classmethod
    def between(cls, chosen: pd.DataFrame, running: pd.DataFrame) -> Balance:
        """Count the shares in two tables of triples."""
        shares = [float(targets(triples, "Verb")["label"].mean()) for triples in (chosen, running)]
        if not all(0 < share < 1 for share in shares):
            raise DeepMetError("with --running_text, each corpus needs verbs of both labels")
        return cls(*shares)

    @property
    def bias(self) -> float:
        """What the chosen examples add to the log-odds of metaphor."""
        return float(logit(self.chosen) - logit(self.running))

    @property
    def threshold(self) -> float:
        """The score at which a chosen example is as likely a metaphor as not."""
        return round(float(expit(-self.bias)), 2)

    def alpha(self, scored: pd.DataFrame) -> float:
        """The α that flags running text's share of the other verbs."""
        scores = other_verbs(scored)["score"].dropna()
        return min(ALPHAS, key=lambda a: abs(is_metaphor(scores, a).mean() - self.running))


def other_verbs(triples: pd.DataFrame) -> pd.DataFrame:
    """The verbs that nobody chose or labelled."""
    return triples[(triples["pos"] == "VERB") & (triples["label"] == UNLABELLED)]
