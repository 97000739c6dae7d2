"""Everything that calls a model. Not a public API.

`turns` is the way into the LangGraph graph, and `build` gives its shape: `manager`, `coordinator`,
`workers` and `shortcuts`. `reader`, `verifier` and `kit` call a model outside that graph.
"""
