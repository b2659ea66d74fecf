"""The text line and the Slack app, on top of `retrieval`."""
