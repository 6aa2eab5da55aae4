# The paper as written, with the settings of its Table 1. It needs a GPU.
encoder: FacebookAI/roberta-base
reading: query
max_tokens: 128
classifier_dropout: 0.2
targets_only: All-POS
learning_rate: 1.0e-5
num_train_epochs: 3
per_device_train_batch_size: 16
num_folds: 10
