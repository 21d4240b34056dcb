from django.apps import AppConfig

from jackaroo_site.catalogues import compile_catalogues


class SiteConfig(AppConfig):
    name = "jackaroo_site"

    def ready(self) -> None:
        compile_catalogues()
