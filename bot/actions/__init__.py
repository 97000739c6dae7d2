"""The one place where a request changes anything: from a message, a click, a form or the API."""
