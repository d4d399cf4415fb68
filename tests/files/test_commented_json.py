import json

from hypothesis import given
from hypothesis import strategies as st

from skillstack.files import commented_json

_KEYS = st.sampled_from(["a", "b", "c", "//", '"'])
_VALUES = st.recursive(
    st.sampled_from([2, "x", "/*", ",]", None]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_KEYS, inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(_KEYS, _VALUES), st.dictionaries(_KEYS, _VALUES), st.sampled_from(["", " // c", " /* , */"]))
def test_any_edit_of_commented_json_gives_the_new_value(old, new, comment):
    text = "// top\n" + json.dumps(old, indent=2).replace("\n", f"{comment}\n")
    result = commented_json.patched(text, new, "  ")
    assert json.loads(commented_json.plain(result)) == new and result.startswith("// top\n")
