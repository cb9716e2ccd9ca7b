import pytest

from crawler.urls import without_keys, without_secrets, without_tracking

PAGE = "https://shop.test/p"


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        (";JSESSIONID=0A1B.node1?id=7", "?id=7"),
        ("?PHPSESSID=abc&id=7&osCsid=x", "?id=7"),
        ("?sid=0123456789abcdef", ""),
        ("?sid=12&session=spring", "?sid=12&session=spring"),
    ],
)
def test_a_session_id_makes_no_new_page(written, kept):
    assert without_tracking(PAGE + written) == PAGE + kept


@pytest.mark.parametrize(
    "name", ["api_key", "apiKey", "access_token", "consumer_secret", "X-Amz-Signature", "key", "token", "sig"]
)
def test_a_key_is_hidden_in_a_url_and_in_a_message_that_quotes_one(name):
    message = f"Getting <GET {PAGE}?q=kettle&{name}=s3cr3t-77> took too long"

    assert without_secrets(message) == f"Getting <GET {PAGE}?q=kettle&{name}=***> took too long"


@pytest.mark.parametrize(
    "query", ["key=kettle", "key=red+kettle+2000", "keyword=ps5-slim", "design=a1b2c3d4"]
)
def test_a_searchs_words_are_not_taken_for_a_key(query):
    assert without_secrets(f"{PAGE}?{query}") == f"{PAGE}?{query}"


def test_a_stored_address_loses_the_start_urls_key_but_not_what_names_the_page():
    start = "https://shop.test/search?q=kettle&token=s3cr3t-77"

    assert without_keys(f"{PAGE}?id=7&token=s3cr3t-77&api_key=x", start) == f"{PAGE}?id=7"
    assert without_keys(f"{PAGE}?token=product-77", start) == f"{PAGE}?token=product-77"
