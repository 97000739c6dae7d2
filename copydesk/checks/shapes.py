"""Whether pictures have a shape that their network shows whole."""

from collections.abc import Sequence
from math import isclose

from copydesk.networks import Network

Size = tuple[int, int]
# A design tool rounds to whole pixels, as in 1080 × 565.
_SLACK = 0.005


def misfits(sizes: Sequence[Size | None], network: Network) -> list[str]:
    """A size is None for a picture that was stored before sizes were."""
    if not network.shapes:
        return []
    (least, tallest), (most, widest) = ((_ratio(shape), shape) for shape in network.shapes)
    return [
        f"Picture {number} is {size[0]:,} × {size[1]:,}, and {network.name} takes shapes "
        f"from {tallest} to {widest}."
        for number, size in enumerate(sizes, 1)
        if size and not least * (1 - _SLACK) <= size[0] / size[1] <= most * (1 + _SLACK)
    ]


def remarks_on_shapes(sizes: Sequence[Size | None], network: Network) -> list[str]:
    ratios = [width / height for width, height in filter(None, sizes)]
    is_mixed = not all(isclose(ratio, ratios[0], rel_tol=2 * _SLACK) for ratio in ratios)
    alike = f"The pictures differ in shape, and {network.name} may crop them to match the first."
    return misfits(sizes, network) + [alike] * (is_mixed and network.crops_to_the_first)


def _ratio(shape: str) -> float:
    width, height = map(float, shape.split(":"))
    return width / height
