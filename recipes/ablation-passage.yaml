# One fold of small.yaml for half its epochs, for each row of the passage reading's ablations.
encoder: FacebookAI/roberta-base
encoder_revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b
num_layers: 6
lora_rank: 16
local_layers: 1
learning_rate: 1.0e-3
num_train_epochs: 3
per_device_train_batch_size: 10
num_folds: 10
folds: [0]
load_best_model_at_end: false
eval_strategy: "no"
