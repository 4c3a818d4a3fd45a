"""MyST's and Quarto's Markdown to ours. Only what differs is rewritten; all else stays as typed."""
