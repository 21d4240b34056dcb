"""A progress bar that shows only on a terminal, and clears itself so that the figures stand alone."""

from functools import partial

from tqdm import tqdm

progress_bar = partial(tqdm, leave=False, disable=None)
