"""Whatever people click and networks answer, only approved words go out, and only once."""

from hypothesis import HealthCheck, settings

from tests.units.post_life import PostLife

TestPostLife = PostLife.TestCase
TestPostLife.settings = settings(
    max_examples=40, stateful_step_count=30, suppress_health_check=list(HealthCheck)
)
