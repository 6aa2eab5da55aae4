"""The demo as a Hugging Face Space. Set the variable DEEPMET_MODEL for a model of your own."""

import os

from deepmet import Detector
from deepmet.demo import launch

launch(Detector.from_pretrained(os.environ.get("DEEPMET_MODEL")))
