import pkgutil
from importlib import import_module

from django.apps import AppConfig, apps
from django.utils.module_loading import module_has_submodule


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        for app in apps.get_app_configs():
            if module_has_submodule(app.module, "receivers"):
                package = import_module(f"{app.name}.receivers")
                for module in pkgutil.iter_modules(getattr(package, "__path__", [])):
                    import_module(f"{package.__name__}.{module.name}")
