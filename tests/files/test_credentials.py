import pytest

from skillstack.files import credentials


@pytest.mark.parametrize(
    "text",
    [
        "postgres://admin:{}@db.example.com/shop",
        '"ANTHROPIC_API_KEY": "{}"',
        "GITHUB_TOKEN={} make",
        "password: {}",
        "curl -H 'Authorization: Bearer {}'",
        "mysql --password {}",
        "https://example.com/?token={}&page=2",
    ],
)
def test_a_named_credential_is_masked(text):
    assert credentials.masked(text.format("hunter2x")) == text.format(credentials.MASK)


@pytest.mark.parametrize("key", ["ghp_" + "a1" * 18, "AKIA" + "Q7" * 8, "Zx9Qw8Er7Ty6Ui5Op4As3Df2Gh1JkLmNbVc"])
def test_a_bare_key_is_masked(key):
    assert credentials.masked(f"it rejects {key} now") == f"it rejects {credentials.MASK} now"


@pytest.mark.parametrize(
    "text", ["KeyError: 'name'", "Unexpected token: <", "see /srv/Projects/Web-App_2/src/Main.tsx", "ping 8.8.8.8"]
)
def test_plain_text_is_not_masked(text):
    assert credentials.masked(text) == text
