"""The same settings serve both ways to run. docs/hosting.md lists the variables."""

from jackaroo_site.environment import refuse_unknown_names
from jackaroo_site.settings.applications import *  # noqa: F403
from jackaroo_site.settings.host import *  # noqa: F403
from jackaroo_site.settings.jobs import *  # noqa: F403
from jackaroo_site.settings.languages import *  # noqa: F403
from jackaroo_site.settings.mail import *  # noqa: F403
from jackaroo_site.settings.security import *  # noqa: F403
from jackaroo_site.settings.signing_in import *  # noqa: F403
from jackaroo_site.settings.stores import *  # noqa: F403

refuse_unknown_names()
