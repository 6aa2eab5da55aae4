# Recipe D: the Russian corpus and VUA together, going on from the model of multilingual.yaml.
# Give the Russian corpus as --corpus, VUA as --running_text, and a corpus of russian-examples.csv
# as --more_examples.
from_model: runs/multilingual/adapters/fold-0
lora_rank: 16
learning_rate: 5.0e-4
num_train_epochs: 2
# The start has learnt VUA, so a part of it is enough to hold the balance of running text.
running_share: 0.15
# A Russian sentence has one label, so that part still has over three times as many.
corpus_weight: 8
more_repeats: 2
per_device_train_batch_size: 10
num_folds: 5
# The held-out fold chooses neither the epoch nor its threshold, so its accuracy is a fair test.
load_best_model_at_end: false
eval_strategy: "no"
