"""The linkviz document, and the files of other programs."""
