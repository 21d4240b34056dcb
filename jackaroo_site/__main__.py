from jackaroo_site.cli import main

main()
