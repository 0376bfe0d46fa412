"""A small module to try Docshift on: three functions have docs and two have none."""


def volumetric_weight(volume_cm3: float, divisor: int = 5000) -> float:
    """Compute the weight that a carrier charges for a parcel's size.

    Args:
        volume_cm3: Volume of the parcel in cubic centimetres.
        divisor: Cubic centimetres that count as one kilogram.

    Returns:
        The chargeable weight in kilograms.
    """
    return volume_cm3 / divisor


def add_fuel_surcharge(price: float, percent: float) -> float:
    """Add the carrier's fuel surcharge to a price.

    Args:
        price: The price before the surcharge.
        percent: The surcharge as a percentage.

    Returns:
        The price with the surcharge.

    Raises:
        ValueError: If the percentage is negative.
    """
    if percent < 0:
        raise ValueError("percent must not be negative")
    return price * (1 + percent / 100)


def is_oversized(sides_cm: list[float]) -> bool:
    """Check whether a parcel is too long for standard delivery.

    Args:
        sides_cm: Length of each side in centimetres.

    Returns:
        True if any side is over the limit.
    """
    return max(sides_cm) > 120


def apply_discount(price: float, percent: float) -> float:
    return price * (1 - percent / 100)


def cheapest_carrier(quotes: dict[str, float]) -> str:
    return min(quotes, key=quotes.__getitem__)
