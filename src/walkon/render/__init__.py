"""Pictures, video and the web player."""
