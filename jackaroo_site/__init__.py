import os

from jackaroo_site.celery import app as celery_app

# Loading NumPy would start a thread for each core, which the bots never use.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

__all__ = ["celery_app"]
