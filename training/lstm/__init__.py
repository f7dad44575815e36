"""Fitting an LSTM part. Importing any module here imports torch."""
