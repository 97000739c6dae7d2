"""What an operator can observe: metrics and traces, with secrets taken out."""
