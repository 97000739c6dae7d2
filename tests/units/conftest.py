import pytest

# Its assertions are the tests, so a failure should show their values.
pytest.register_assert_rewrite("tests.units.post_life")
