"""A local OpenAI-compatible server, answered by a real model or by a stand-in."""
