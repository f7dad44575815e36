"""One reader for each format. Each turns a document's text into messages."""
