"""The model client: providers, schemas, retries and the token budget. Every reply is untrusted."""
