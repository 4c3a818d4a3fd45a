"""The matplotlib backend in the browser: `plt.show()` hands its figures to the runner."""

from matplotlib.backends.backend_agg import FigureCanvasAgg

from mkcourse.exercises.runner import keep_figures

FigureCanvas = FigureCanvasAgg


def show(*, block: bool | None = None) -> None:
    keep_figures()
