from django.apps import AppConfig


class ModerationConfig(AppConfig):
    name = "jackaroo_site.moderation"
