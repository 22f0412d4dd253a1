"""The kernel in which the kit's commands run notebooks."""

from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager


class OwnPython(AsyncKernelManager):
    """As "python3", starts the Python that bayesgrid is installed in, whatever kernels exist."""

    def __init__(self, **options: Any) -> None:
        super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)
