"""The one place where a request changes anything: from a message, a click, a form or the API.

Each kind in `copydesk.requests` has a `@handler` here, in the module for its subject. Clicks and
forms are in `buttons`. All of it works in a transaction, and calls neither a model nor Slack.
"""
