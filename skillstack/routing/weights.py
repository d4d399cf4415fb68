"""Every number that routing decides by. docs/routing.md explains them, and benchmarks/refit.py fits the gate."""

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
# A term's rarity blends its IDF with its rarity in programmers' talk. IDF's share grows with the
# library and is half of LIBRARY_SHARE at LIBRARY_TRUST skills.
LIBRARY_SHARE = 0.8
LIBRARY_TRUST = 12
UNSPACED_RARITY = 0.8
SHORTLIST = 15

# The gate: evidence is the weighted sum of these features, and an outside skill needs it above zero.
GATE = {
    "strength": 9.03,
    "length": -3.41,
    "specificity": 11.09,
    "reply_opener": -5.36,
    "library_size": -0.17,
    "mere_mention": -2.01,
    "question": -1.31,
    "own_matter": 2.49,
    "code_names": -1.36,
    "pasted": -3.68,
    "bias": -9.93,
    "like_example": 1.5,
    # A kind of work counts when these sum to above zero.
    "asked": 7.39,
    "reported": 6.19,
    "pasted_failure": 6.2,
    "signs": 1.04,
    "depth": -1.09,
    "words": -0.97,
    "kind_bias": -1.97,
}
# A specific request has evidence to spare, and in a small library a stray word would win it. So any match
# also needs an own score that grows with the request's length, counted up to FLOOR_TERMS.
FLOOR = 0.95
FLOOR_POWER = 0.8
FLOOR_TERMS = 25
FLOOR_LIBRARY = 40  # Past this many skills the floor sinks, as rivals take over its job.

# Choosing.
PROFILE_DISCOUNT = 3.0  # A profile's skill needs this much less evidence...
CROWD_LIBRARY = 200  # ...from this many installed skills on, and a share of it below.
PART_HANDICAP = 2.0  # One part of a prompt needs this much more, since a prompt has many parts.
CERTAIN = 12.0  # Own evidence at which a profile's skill matches whatever else is installed.
CROWD_RANK = 8  # Below that, it must beat the outside skill of this rank...
CROWD_MARGIN = 1.5  # ...by this factor.
AS_GOOD = 0.85  # It also takes the place of an outside skill if it reaches this share of that one's score.
SNUG = 0.45  # It covers the part where its score is highest for this power of the length.
UNCOVERED = 0.5  # A part is uncovered if the chosen skills reach less than this share of its best score.
ALTERNATIVE = 0.8
AMBIGUOUS = 0.95

# Kinds of work.
KINDS = 2  # The most that one prompt is read as asking for.
GENERAL = 0.55  # The fit from which a skill counts as a general one for a kind.
SURE_FIT = 0.8  # From this fit on, a profile's skill takes its kind whatever else is installed.
KIND_SCORE = 2.0  # What a perfect fit adds to the score.
WORKERS = 6  # How many of the best fits are compared...
OWN_STACK_FIT = 0.3  # ...with this much for the project's own stack...
TIE_FIT = 0.5  # ...and up to this much for shared words...
TIE_SCORE = 4.0  # ...of which it takes this score to earn half.
OWN_STACK = 0.1  # The share that the project's own stack adds to a score.
PLAIN_WORD = 0.2

# What people told us.
INTENT_SHARE = 0.75  # Of an intent's words, by rarity.
MOSTLY_INTENT = 0.7  # Similarity at which the bare words of a kind of work ask for it.
LONE_WORD_RARITY = 0.6  # A one-word intent must be this rare...
LONE_WORD_TERMS = 8  # ...in a request of at most this many terms.
TAUGHT = 0.9  # Similarity at which a prompt is a taught example.
SAME_FAILURE = 0.6
SIMILAR = 0.5  # Similarity at which it is a paraphrase of one.
TRIGGER = 1.2
QUOTED_TRIGGER = 1.0  # The least evidence for a request that says a trigger word for word...
LONE_TRIGGER_RARITY = 0.8  # ...which, if it is one word, must be this rare.
MENTION = 3.0
