#!/usr/bin/env python
from jackaroo_site.cli import main

if __name__ == "__main__":
    main()
