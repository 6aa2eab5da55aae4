# Recipe D: the Russian corpus and VUA together, on a multilingual encoder.
# Give the Russian corpus as --corpus, and VUA as --running_text.
encoder: FacebookAI/xlm-roberta-base
encoder_revision: e73636d4f797dec63c3081bb6ed5c7b0bb3f2089
lora_rank: 16
local_layers: 1
learning_rate: 7.0e-4
num_train_epochs: 3
# A Russian sentence has one label, so VUA has some 25 times as many.
last_epoch_weight: 15
per_device_train_batch_size: 10
num_folds: 5
# The held-out fold chooses neither the epoch nor its threshold, so its accuracy is a fair test.
load_best_model_at_end: false
eval_strategy: "no"
