# Recipe C: the model of small.yaml, taught further by the folds of teachers.yaml.
# Give --teacher and --unlabelled on the command line.
from_model: runs/small/adapters/merged-0-1-2
lora_rank: 32
target_weight: 1.5
recased_share: 0.1
learning_rate: 1.0e-3
num_train_epochs: 1
# For each of two processes.
per_device_train_batch_size: 8
# No word is read twice, so there is nothing to overfit, and no checkpoint to choose.
use_dropout: false
load_best_model_at_end: false
eval_strategy: "no"
save_strategy: steps
save_steps: 100
# Two folds merged into one model label the text in half the time.
teacher_merge: 2
