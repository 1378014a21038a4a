"""Data for the chapters and labs."""

from .toy import blobs, checkerboard, clouds, moons, rings, separable, spirals

__all__ = ["blobs", "checkerboard", "clouds", "moons", "rings", "separable", "spirals"]
