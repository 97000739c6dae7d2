"""What a model is told besides the request: the kit, documents, linked pages and the thread."""
