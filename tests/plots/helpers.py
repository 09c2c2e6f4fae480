"""Read back what a plot shows."""

import numpy as np
from matplotlib.collections import LineCollection, PathCollection


def points(ax, which=0):
    scatters = [each for each in ax.collections if isinstance(each, PathCollection)]
    return np.asarray(scatters[which].get_offsets())


def segments(ax):
    lines = [each for each in ax.collections if isinstance(each, LineCollection)]
    return np.concatenate([each.get_segments() for each in lines])


def lines(ax, label):
    return [line.get_xydata() for line in ax.lines if line.get_label() == label]


def texts(artists):
    return [artist.get_text() for artist in artists]


def hint(ax):
    return " ".join(ax.child_axes[0].get_xlabel().split())
