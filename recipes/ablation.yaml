# The paper's design, cut down until a CPU can train each row of its Table 3.
encoder: FacebookAI/roberta-base
encoder_revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b
reading: query
num_layers: 6
lora_rank: 16
targets_only: Verb
learning_rate: 5.0e-4
num_train_epochs: 1
per_device_train_batch_size: 16
train_sampling_strategy: group_by_length
num_folds: 10
folds: [0]
load_best_model_at_end: false
eval_strategy: "no"
