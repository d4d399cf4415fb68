"""The numbers that routing decides by, apart from the fitted ones in `models`. docs/routing.md explains them."""

# --- Ranking ---

# A skill's score is the sum of the BM25 scores of its fields. Each field has a weight, a length normalisation (BM25's
# b) and a usual length in terms. The usual lengths are fixed, so that installing one skill never rescales another.
FIELDS = {
    "name": (0.8, 0.5, 2.3),
    "description": (0.85, 0.6, 42.0),
    "opening": (0.4, 0.75, 150.0),
    "body": (0.85, 0.9, 950.0),
    "examples": (0.6, 0.3, 70.0),
}
# This is BM25's k1. The lower it is, the sooner repeats of a term stop adding to the score.
SATURATION = 1.5
# Two neighbouring terms of the request add this score if they are also neighbours in the name or description.
DESCRIPTION_PHRASE = 0.6
# Such a pair adds this score if it occurs once in the body, and a little more for each repeat.
BODY_PHRASE = 0.42
# This many skills with the best BM25 scores are scored in full.
SHORTLIST = 15

# --- Choosing ---
# Evidence is in log-odds. A match normally needs at least zero.

# A match that lacks at most this much evidence is probably not an accident.
NEARLY_ENOUGH = 2.0
# A profile's skill replaces an outside pick if it reaches this share of that pick's score.
STANDING_IN = 0.75
# A profile's skill with a weak match counts as equal to an outside skill if it reaches this share of its score.
AS_GOOD = 0.85
# Being equal to the best outside skill is a reason to pick it only if there are at least this many outside skills.
MANY_SKILLS = 20
# A profile's skill that is picked for that reason still needs this much evidence.
STANDING_OUT = -3.0
# An outside skill needs this much evidence to follow a pick from the profile, or a general skill.
SECOND_NEED = -0.7
# A skill covers the part of the request where its score, divided by the part's length to this power, is highest.
SNUG = 0.45
# A part is uncovered if the picked skills reach at most this share of the best score for it.
UNCOVERED = 0.5
# A skill that reaches this share of another skill's score is its rival for the same need.
ALTERNATIVE = 0.8
# A second skill is named as an alternative only if it reaches this share of the leader's score.
ALTERNATIVE_SHARE = 0.7
# An alternative also needs this much evidence.
ALTERNATIVE_ODDS = -2.0
# The decision is ambiguous if an alternative reaches this share of the leader's score.
AMBIGUOUS = 0.95

# --- Kinds of work ---

# A skill counts as a general skill for a kind if its fit, which is a probability, is at least this.
GENERAL = 0.4
# A perfect fit for a kind that the prompt asks for adds this to the score.
KIND_SCORE = 2.0
# This many of the general skills that fit a kind best are compared.
GENERALISTS = 6
# In that comparison, a skill gains this for a technology that is in use, and again if the prompt names it.
OWN_STACK_FIT = 0.3
# In that comparison, a skill gains up to this for the words that it shares with the prompt.
TIE_FIT = 0.5
# The skill with the best score for shared words needs this score to gain half of TIE_FIT.
TIE_SCORE = 4.0
# The score of a skill for the project's own stack grows by this share.
OWN_STACK = 0.1

# --- Intents, lessons, triggers and mentions ---

# A request states an intent if it holds this share of the intent's terms, weighted by rarity.
INTENT_SHARE = 0.75
# A request with no detected kind matches an intent that names a kind only if it is this similar to the intent.
MOSTLY_INTENT = 0.7
# An intent of one word must be this rare. So must the rarest word of a trigger of several words.
LONE_WORD_RARITY = 0.6
# An intent of one word matches only a request of at most this many terms.
LONE_WORD_TERMS = 8
# A prompt that is this similar to a taught example counts as that example.
TAUGHT = 0.9
# A failure that is this similar to a taught failure counts as that failure.
SAME_FAILURE = 0.6
# A prompt that is this similar to an example counts as a paraphrase of it.
SIMILAR = 0.5
# Each term of a matching trigger adds its rarity times this to the score.
TRIGGER = 1.2
# A trigger of one word must be this rare to count by itself.
LONE_TRIGGER_RARITY = 0.6
# A prompt that talks about a skill by name doubles that skill's score, but adds at most this.
MENTION = 3.0
