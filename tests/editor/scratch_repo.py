"""A small git repository with a documentation style, and one function a file that lacks a doc."""

import subprocess
from pathlib import Path

RATES = '''\
"""Prices for parcels."""


def volumetric_weight(volume_cm3: float, divisor: int) -> float:
    """Compute the weight that a carrier charges for a parcel's size.

    Args:
        volume_cm3: Volume of the parcel in cubic centimetres.
        divisor: Cubic centimetres that count as one kilogram.

    Returns:
        The chargeable weight in kilograms.
    """
    return volume_cm3 / divisor


def shipping_cost(weight_kg: float, rate_per_kg: float) -> float:
    if weight_kg <= 0:
        raise ValueError("weight must be positive")
    return round(weight_kg * rate_per_kg, 2)
'''

SURCHARGES = '''\
"""Charges added to the base price."""


def fuel_surcharge(cost: float, percent: float) -> float:
    """Compute the fuel surcharge on a shipment.

    Args:
        cost: Base price of the shipment in euros.
        percent: The carrier's fuel rate.

    Returns:
        The surcharge in euros.

    Raises:
        ValueError: If the rate is negative.
    """
    if percent < 0:
        raise ValueError("percent must not be negative")
    return round(cost * percent / 100, 2)


def overweight_fee(weight_kg: float, limit_kg: float) -> float:
    """Compute the fee for a parcel above the weight limit.

    Args:
        weight_kg: Weight of the parcel in kilograms.
        limit_kg: Heaviest weight that is carried without a fee.

    Returns:
        The fee in euros.

    Raises:
        ValueError: If the limit is not positive.
    """
    if limit_kg <= 0:
        raise ValueError("limit must be positive")
    return round(max(weight_kg - limit_kg, 0) * 1.5, 2)
'''

LABELS = """\
/**
 * Formats a price for a shipping label.
 *
 * @param euros - The price in euros.
 * @returns The price with its currency.
 */
export function formatPrice(euros: number): string {
  return `${euros.toFixed(2)} EUR`;
}

/**
 * Formats a distance for a shipping label.
 *
 * @param kilometres - The distance in kilometres.
 * @returns The distance with its unit.
 */
export function formatDistance(kilometres: number): string {
  return `${Math.round(kilometres)} km`;
}

export function formatWeight(kilograms: number): string {
  return `${kilograms.toFixed(1)} kg`;
}
"""

WEIGHTS = """\
package scale

// NetWeight returns the gross weight minus the tare.
func NetWeight(gross, tare float64) float64 {
\tpanic("not implemented")
}
"""

FILES = {
    "scale/weights.go": WEIGHTS,
    "pricing/rates.py": RATES,
    "pricing/surcharges.py": SURCHARGES,
    "web/labels.ts": LABELS,
    # If a workspace could set this, no server would start.
    ".vscode/settings.json": '{"docshift.serverPath": "/chosen/by/the/repository"}\n',
}


def create_repo(parent: Path) -> Path:
    """Create the repository acme/freight, whose remote is never contacted."""
    root = parent / "freight"
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    for command in (
        ["init", "-q"],
        ["remote", "add", "origin", "git@example.com:acme/freight.git"],
    ):
        subprocess.run(["git", *command], cwd=root, check=True)
    return root
