# The model of final-student.yaml, taught again on more text, with the teacher's scores calibrated.
# Give --teacher and --unlabelled on the command line.
from_model: runs/final-student/adapters/student
from_rank: 80
lora_rank: 80
target_weight: 1.5
recased_share: 0.1
learning_rate: 8.0e-4
warmup_steps: 0.03
num_train_epochs: 2
# For each of two processes.
per_device_train_batch_size: 16
use_dropout: false
load_best_model_at_end: false
eval_strategy: "no"
save_strategy: steps
save_steps: 100
teacher_merge: 4
teacher_precision: int8
# A little under what calibrates one fold, as merging takes out some of a fold's noise.
teacher_temperature: 2
