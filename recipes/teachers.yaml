# Recipe B: large folds, as an ensemble or as the teachers of a small model.
encoder: FacebookAI/roberta-large
encoder_revision: 722cf37b1afa9454edce342e7895e588b6ff1d59
num_layers: 16
lora_rank: 16
local_layers: 2
target_weight: 1.5
learning_rate: 6.0e-4
num_train_epochs: 5
per_device_train_batch_size: 10
num_folds: 10
folds: [0, 1, 2, 3, 4, 5]
# Each fold keeps its last epoch, so its held-out words choose only α.
load_best_model_at_end: false
eval_strategy: "no"
