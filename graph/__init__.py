"""The LangGraph graph that runs one thread's campaign. Internal: not a public API."""
