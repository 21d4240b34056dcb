"""What a host runs and watches: the server, its logs, health and metrics, and backups."""
