from skillstack.cli.main import main

main()
