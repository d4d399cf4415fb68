"""The numbers that routing decides by, apart from the fitted ones in `models`. docs/routing.md explains them."""

# Ranking: BM25 per field, summed. Each has (weight, length normalisation b, usual length in terms).
# The usual lengths are fixed, so that installing one skill never rescales another.
FIELDS = {
    "name": (0.8, 0.5, 2.3),
    "description": (0.85, 0.6, 42.0),
    "opening": (0.4, 0.75, 150.0),
    "body": (0.85, 0.9, 950.0),
    "examples": (0.6, 0.3, 70.0),
}
SATURATION = 1.5
DESCRIPTION_PHRASE = 0.6
BODY_PHRASE = 0.42
SHORTLIST = 15

# Choosing. Evidence is in log-odds, and a match needs it above zero.
NEARLY_ENOUGH = 2.0  # A match that lacks at most this much evidence is no accident.
STANDING_IN = 0.75  # A profile's skill replaces an outside pick if it reaches this share of that one's score.
AS_GOOD = 0.85  # It is also taken if it reaches this share of the best score...
MANY_SKILLS = 20  # ...among at least this many outside skills...
STANDING_OUT = -3.5  # ...and has this much evidence.
SECOND_NEED = -0.7  # The evidence that a skill needs for the part of a request that the profile leaves uncovered.
SNUG = 0.45  # It covers the part where its score is highest for this power of the length.
UNCOVERED = 0.5  # A part is uncovered if the chosen skills reach less than this share of its best score.
ALTERNATIVE = 0.8  # A skill that reaches this share of another one's score is its rival.
ALTERNATIVE_SHARE = 0.7  # A second skill is named if it reaches this share of the leader's score...
ALTERNATIVE_ODDS = -2.0  # ...and has this much evidence.
AMBIGUOUS = 0.95

# Kinds of work.
GENERAL = 0.4  # The probability from which a skill counts as a general one for a kind.
KIND_SCORE = 2.0  # What a perfect fit adds to the score.
GENERALISTS = 6  # How many of the best fits are compared...
OWN_STACK_FIT = 0.3  # ...with this much for the project's own stack...
TIE_FIT = 0.5  # ...and up to this much for shared words...
TIE_SCORE = 4.0  # ...of which it takes this score to earn half.
OWN_STACK = 0.1  # The share that the project's own stack adds to a score.

# What people told us.
INTENT_SHARE = 0.75  # Of an intent's words, by rarity.
MOSTLY_INTENT = 0.7  # Similarity at which the bare words of a kind of work ask for it.
LONE_WORD_RARITY = 0.6  # A one-word intent must be this rare...
LONE_WORD_TERMS = 8  # ...in a request of at most this many terms.
TAUGHT = 0.9  # Similarity at which a prompt is a taught example.
SAME_FAILURE = 0.6
SIMILAR = 0.5  # Similarity at which it is a paraphrase of one.
TRIGGER = 1.2
LONE_TRIGGER_RARITY = 0.6  # A trigger of one word must be this rare to count by itself.
MENTION = 3.0
