# A minute's trial on examples/corpus. The result is no useful model.
encoder: FacebookAI/roberta-base
encoder_revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b
num_layers: 2
lora_rank: 8
learning_rate: 2.0e-3
num_train_epochs: 4
per_device_train_batch_size: 2
num_folds: 3
folds: [0, 1]
