"""Text as the LSTM sees it: UTF-8 bytes, with a byte that UTF-8 never uses after each message."""

BOUNDARY = b"\xff"
