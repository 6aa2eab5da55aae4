# Go on from the bundled English model, on labels of your own.
from_model: en
lora_rank: 16
learning_rate: 3.0e-4
num_train_epochs: 4
per_device_train_batch_size: 4
# With few labels, one validation fold is too small to choose α. Three folds use them all.
num_folds: 3
merge_folds: true
