# The first step to the Russian model: a multilingual encoder learns metaphor from VUA, in English.
encoder: FacebookAI/xlm-roberta-base
encoder_revision: e73636d4f797dec63c3081bb6ed5c7b0bb3f2089
lora_rank: 16
local_layers: 1
learning_rate: 1.0e-3
num_train_epochs: 4
# For each of two processes.
per_device_train_batch_size: 5
num_folds: 10
folds: [0]
load_best_model_at_end: false
eval_strategy: "no"
