"""Reading and writing: videos, bags, image encodings, tracks and labels."""
