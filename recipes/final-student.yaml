# The model of student.yaml, a layer deeper and a third narrower, taught again by four folds.
# Give --teacher and --unlabelled on the command line.
from_model: runs/student/adapters/student
num_layers: 7
feed_forward_size: 2048
lora_rank: 64
target_weight: 1.5
recased_share: 0.1
learning_rate: 1.0e-3
warmup_steps: 0.05
num_train_epochs: 2
# For each of two processes.
per_device_train_batch_size: 16
use_dropout: false
load_best_model_at_end: false
eval_strategy: "no"
save_strategy: steps
save_steps: 100
# Merged into one model, in int8, the folds label the text in an eighth of the time.
teacher_merge: 4
teacher_precision: int8
