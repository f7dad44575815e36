"""The byte-level LSTM. Importing any module here imports torch."""
