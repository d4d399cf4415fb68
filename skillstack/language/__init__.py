"""The code that reads text: its words, their rarity, and the kinds of work that it names or asks for."""
