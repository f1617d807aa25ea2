from alqa.cli import main

main()
