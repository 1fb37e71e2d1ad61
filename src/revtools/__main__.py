from revtools.cli.launch import main

main()
