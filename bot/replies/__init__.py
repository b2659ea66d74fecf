"""An Answer in words: SMS text or Slack blocks."""
