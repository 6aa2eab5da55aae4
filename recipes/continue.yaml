# Go on from the bundled English model, on labels of your own.
from_model: en
lora_rank: 16
learning_rate: 3.0e-4
num_train_epochs: 4
per_device_train_batch_size: 4
num_folds: 10
folds: [0]
