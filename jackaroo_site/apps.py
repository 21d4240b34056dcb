from django.apps import AppConfig

from jackaroo_site.catalogues import compile_catalogues


class SiteConfig(AppConfig):
    name = "jackaroo_site"

    def ready(self) -> None:
        from jackaroo_site import receivers  # noqa: F401
        from jackaroo_site.lobby import announcing, joining  # noqa: F401

        compile_catalogues()
