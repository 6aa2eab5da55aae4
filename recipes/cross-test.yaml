# Ten-fold cross-validation on a corpus without a test split, such as MOH-X or TroFi.
from_model: en
lora_rank: 16
learning_rate: 3.0e-4
num_train_epochs: 4
per_device_train_batch_size: 4
num_folds: 10
# Each fold is tested on words that chose neither its epoch nor its α.
cross_test: true
