"""The controls that choose a data set, a kernel and its settings."""

from typing import Any

from svmlib.data import toy
from svmlib.labs.controls import C_SLIDER, Picker, Slider
from svmlib.maths.kernels import Gaussian, Kernel, Linear, Polynomial, Sigmoid

SETS = {
    "Moons": toy.moons,
    "Rings": toy.rings,
    "Checkerboard": toy.checkerboard,
    "Spirals": toy.spirals,
    "Blobs": toy.blobs,
}

DATA = Picker("data", "data", "Moons", tuple(SETS))
KERNEL_CONTROLS = (
    Picker("kernel", "kernel", "Gaussian", ("Linear", "Polynomial", "Gaussian", "Sigmoid")),
    C_SLIDER,
    Slider("sigma", "σ", 0.5, low=0.05, high=10, log=True, when=("kernel", "Gaussian")),
    Slider("degree", "degree d", 3, low=1, high=8, step=1, when=("kernel", "Polynomial")),
    Slider("offset", "R", 1.0, low=0, high=2, step=0.1, when=("kernel", "Polynomial")),
)
KERNEL_SLIDERS = tuple(control.name for control in KERNEL_CONTROLS if isinstance(control, Slider))


def chosen_kernel(values: dict[str, Any]) -> Kernel:
    """Return the kernel that these values of KERNEL_CONTROLS ask for."""
    kernels: dict[str, Kernel] = {
        "Linear": Linear(),
        "Polynomial": Polynomial(int(values["degree"]), values["offset"]),
        "Gaussian": Gaussian(values["sigma"]),
        "Sigmoid": Sigmoid(),
    }
    return kernels[values["kernel"]]
