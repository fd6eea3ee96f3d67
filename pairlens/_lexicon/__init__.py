"""What is known about one word: WordNet, its vector and its frequency."""
