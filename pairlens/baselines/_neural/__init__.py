"""The sentence encoders that Babu (2018) compares with the ensemble. Training needs PyTorch."""
