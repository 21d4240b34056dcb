import gzip
import json

from django.test import override_settings

from jackaroo_site.operations import sealing


def backup_key(secret_key):
    with override_settings(SECRET_KEY=secret_key):
        return sealing.own_key()


def lines_of(backup, secret_key):
    packed = b"".join(sealing.unseal(backup, backup_key(secret_key)))
    return [json.loads(line) for line in gzip.decompress(packed).splitlines()]
