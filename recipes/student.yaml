# Recipe C: one small model, taught by the folds of teachers.yaml.
# Give --teacher and --unlabelled on the command line.
encoder: FacebookAI/roberta-base
encoder_revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b
num_layers: 6
lora_rank: 64
local_layers: 1
target_weight: 1.5
recased_share: 0.1
learning_rate: 1.0e-3
num_train_epochs: 3
per_device_train_batch_size: 32
eval_strategy: steps
save_strategy: steps
eval_steps: 150
save_steps: 150
# Two merged models of three folds each label the text, where six folds would take thrice as long.
teacher_merge: 3
