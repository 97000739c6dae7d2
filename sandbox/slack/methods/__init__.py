"""The Web API methods, one module per family. List a new module's methods here to serve them."""

from sandbox.slack.methods import account, blocks, channels, chat, conversations, files, views
from sandbox.slack.methods.method import Method

METHODS: dict[str, Method] = {
    method.name: method
    for family in (account, blocks, channels, chat, conversations, files, views)
    for method in family.METHODS
}
